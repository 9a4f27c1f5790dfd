// Package deep copies a value and changes its parts on the way. It walks the type, so a field that is added later
// cannot be forgotten.
package deep

import "reflect"

// MapStrings returns a deep copy of value in which every string, map keys aside, has been through change.
func MapStrings[T any](value T, change func(string) string) T {
	return Copy(value, func(part reflect.Value) {
		if part.Kind() == reflect.String {
			part.SetString(change(part.String()))
		}
	})
}

// Copy returns a deep copy of value, and lets change set each part of the copy. Map keys and unexported fields are
// taken over as they are.
func Copy[T any](value T, change func(part reflect.Value)) T {
	detach(reflect.ValueOf(&value).Elem(), change)
	return value
}

// detach replaces all that v refers to with copies.
func detach(v reflect.Value, change func(reflect.Value)) {
	copyOf := func(original reflect.Value) reflect.Value {
		fresh := reflect.New(original.Type()).Elem()
		fresh.Set(original)
		detach(fresh, change)
		return fresh
	}
	switch kind := v.Kind(); {
	case !v.CanSet():
		return
	case kind == reflect.Struct:
		for i := range v.NumField() {
			detach(v.Field(i), change)
		}
	case v.IsZero():
	case kind == reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(copyOf(v.Elem()))
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			detach(v.Index(i), change)
		}
	case kind == reflect.Map:
		fresh := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			fresh.SetMapIndex(key, copyOf(value))
		}
		v.Set(fresh)
	}
	change(v)
}
