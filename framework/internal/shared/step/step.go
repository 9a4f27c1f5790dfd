// Package step holds the actions and checks of which scenarios are made.
//
// A kind of step is one file, with its fields, validation, help and behaviour, and one line in Action or Check.
// A check gets a Subject, which it can only read, and a View. An action gets an Env, which can also change the lab.
package step

import (
	"fmt"
	"reflect"
	"strings"
)

// Position is a place in a scenario file.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Kind is what every action and check has.
type Kind interface {
	// Help is the kind's entry in the reference.
	Help() string
}

// chosen returns the kinds that are set in an Action or a Check, by their names in YAML.
func chosen[T Action | Check](step T) (names []string, kinds []Kind) {
	value := reflect.ValueOf(step)
	for i := range value.NumField() {
		if field := value.Field(i); field.Kind() == reflect.Pointer && !field.IsNil() {
			names = append(names, value.Type().Field(i).Tag.Get("yaml"))
			kinds = append(kinds, field.Interface().(Kind))
		}
	}
	return names, kinds
}

func exactlyOneKind(names []string) error {
	switch len(names) {
	case 0:
		return fmt.Errorf("the step is empty")
	case 1:
		return nil
	default:
		return fmt.Errorf("a step does one thing, and this has %s; give each its own dash", strings.Join(names, " and "))
	}
}

// count says how many of the conditions are true.
func count(conditions ...bool) (n int) {
	for _, condition := range conditions {
		if condition {
			n++
		}
	}
	return n
}
