// Package report shows results: a run's progress, one run as text or JSON, and many runs as a table, JUnit XML,
// Markdown or an HTML page. Every string in a result is treated as untrusted.
package report

import (
	"reflect"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

// clean makes text safe to show. Escapes go first, so that a colour code cannot hide a secret from the mask.
func clean(text string) string {
	return mask.Text(mask.Printable(strings.ToValidUTF8(text, "\uFFFD")))
}

// oneLine folds each run of white space into one space.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// cleaned returns a deep copy of value with every string cleaned and no nil slice.
// It walks the type, so a field that is added to a result cannot be forgotten here.
func cleaned[T any](value T) T {
	scrub(reflect.ValueOf(&value).Elem())
	return value
}

func scrub(v reflect.Value) {
	if !v.CanSet() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(clean(v.String()))
	case reflect.Struct:
		for i := range v.NumField() {
			scrub(v.Field(i))
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			scrub(v.Index(i))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(scrubbed(v.Elem()).Addr())
		}
	case reflect.Map:
		fresh := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			fresh.SetMapIndex(scrubbed(key), scrubbed(value))
		}
		v.Set(fresh)
	}
}

func scrubbed(v reflect.Value) reflect.Value {
	fresh := reflect.New(v.Type()).Elem()
	fresh.Set(v)
	scrub(fresh)
	return fresh
}
