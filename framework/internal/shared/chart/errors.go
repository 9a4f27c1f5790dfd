package chart

import (
	"errors"
	"fmt"
)

var (
	// ErrUnreachable marks a repository that gave no answer at all, or that an offline run would have had to ask.
	// A repository that answers badly is an ordinary error.
	ErrUnreachable = errors.New("the chart repository cannot be reached")
	// ErrBadRef marks a chart or repository that the user named wrongly.
	ErrBadRef = errors.New("no such chart")
)

// marked is an error that matches a sentinel without repeating its words.
type marked struct {
	error
	sentinel error
}

func (m marked) Unwrap() []error { return []error{m.error, m.sentinel} }

func errorf(sentinel error, format string, args ...any) error {
	return marked{fmt.Errorf(format, args...), sentinel}
}
