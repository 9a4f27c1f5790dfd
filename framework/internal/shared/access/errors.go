package access

import "errors"

// ErrHookTimeout is returned by Mutator.Helm when the objects were applied and a hook did not finish.
var ErrHookTimeout = errors.New("a Helm hook did not finish")

// RejectedError is a change that Kubernetes or the chart refused.
type RejectedError struct{ Err error }

func (e RejectedError) Error() string { return e.Err.Error() }
func (e RejectedError) Unwrap() error { return e.Err }

// LabError is a failure of the lab itself. It says nothing about Consul.
type LabError struct{ Err error }

func (e LabError) Error() string { return e.Err.Error() }
func (e LabError) Unwrap() error { return e.Err }
