package step

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/signature"
)

// Poll is the longest pause between two looks at the lab.
const Poll = 600 * time.Millisecond

// settle lets a workload's status follow its pod's, and makes one look of a burst of changes.
const settle = 100 * time.Millisecond

// Env is one lab as a scenario's steps see it, with what they have done to it so far.
type Env struct {
	Lab Lab
	// Chart is the chart under test: "minimal" or a version.
	Chart      string
	Signatures map[string]signature.Signature
	Hosts      map[string]HostSpec
	// Values are those of the first installation.
	Values labspec.Values
	// UnplannedACLs is set when the user's values turn on ACLs in a scenario that has none. Its questions to agents in
	// pods then carry the bootstrap token.
	UnplannedACLs bool
	// Timeout bounds each wait.
	Timeout time.Duration
	// Status is told what a step waits for.
	Status func(string)
	// PodChanged, unless nil, brings the next look forward.
	PodChanged <-chan struct{}

	// Since is the age limit of evidence.
	Since time.Time
	// Observation numbers the current workloads. Those of other observations are invisible to steps.
	Observation int

	release   Release
	agents    map[string]labspec.Values
	generated map[string]string
	workloads map[int]*workload
}

// workload is what a trigger made for one observation.
type workload struct {
	name    string
	objects []client.Object
}

// pattern compiles a signature, which loading has already validated.
func (e *Env) pattern(name string) *regexp.Regexp {
	return regexp.MustCompile(e.Signatures[name].Match)
}

// await polls until look passes. On timeout the error holds the last thing that was seen.
func (e *Env) await(ctx context.Context, look func() Finding) error {
	deadline := time.Now().Add(e.Timeout)
	for {
		found := look()
		if found.Status == Pass {
			return nil
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("after %s: %s", e.Timeout, found.Detail)
		}
		e.Status(found.Detail)
		if err := e.Pause(ctx, Poll); err != nil {
			return err
		}
	}
}

// Pause waits for the next look, which is due after atMost, or Poll, or soon after a pod has changed.
func (e *Env) Pause(ctx context.Context, atMost time.Duration) error {
	due := time.NewTimer(min(atMost, Poll))
	defer due.Stop()
	var settled <-chan time.Time
	for changed := e.PodChanged; ; {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-changed:
			changed, settled = nil, time.After(settle)
		case <-settled:
			return nil
		case <-due.C:
			return nil
		}
	}
}
