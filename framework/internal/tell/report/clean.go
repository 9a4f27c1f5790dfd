// Package report shows results: a run's progress, one run as text or JSON, and many runs as a table, JUnit XML,
// Markdown or an HTML page. Every string in a result is treated as untrusted.
package report

import (
	"reflect"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/deep"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

// clean makes text safe to show. Escapes go first, so that a colour code cannot hide a secret from the mask.
func clean(text string) string {
	return mask.Text(mask.Printable(strings.ToValidUTF8(text, "\uFFFD")))
}

// oneLine folds each run of white space into one space.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// cleaned returns a deep copy of value with every string cleaned, and with no nil slice or map, which JSON shows as null.
func cleaned[T any](value T) T {
	return deep.Copy(value, func(part reflect.Value) {
		switch kind := part.Kind(); {
		case kind == reflect.String:
			part.SetString(clean(part.String()))
		case kind == reflect.Slice && part.IsNil():
			part.Set(reflect.MakeSlice(part.Type(), 0, 0))
		case kind == reflect.Map && part.IsNil():
			part.Set(reflect.MakeMap(part.Type()))
		}
	})
}
