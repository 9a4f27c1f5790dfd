package access

import (
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Release is the wanted state of the Helm release.
type Release struct {
	// Name is empty for the release under test.
	Name string
	// Chart is empty for the chart under test.
	Chart      string
	Values     labspec.Values
	ClientSide bool
	Replace    bool
	// HookTimeout bounds the wait for each hook that runs after the objects are applied.
	HookTimeout time.Duration
}
