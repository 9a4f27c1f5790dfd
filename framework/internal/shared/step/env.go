package step

import (
	"regexp"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/signature"
)

// View says which part of a cluster's history and workloads a step sees.
type View struct {
	// Since is the age limit of evidence.
	Since time.Time
	// Workload numbers the applications that one run of a trigger made. Those of other numbers are invisible.
	Workload int
	// EveryWorkload hides none, as a user's cluster would not.
	EveryWorkload bool
}

// Subject is what checks look at: a cluster that they cannot change, and what is known about it.
type Subject struct {
	Reader access.Reader
	Prober access.Prober
	// Chart is the chart under test: "minimal" or a version.
	Chart      string
	Target     labspec.Target
	Signatures map[string]signature.Signature
	// ACLsFromUserValues is set when the user's values turn on ACLs in a scenario that has none. Its questions to agents
	// in pods then carry the bootstrap token.
	ACLsFromUserValues bool
	// Seed is the secret from which the lab's tokens and gossip keys are derived.
	Seed string
	// Hide registers a secret that must not appear in any output.
	Hide func(secret string)

	// apps holds the name of each workload's first application.
	apps map[int]string
	// deployed holds the name of every application so far.
	deployed []string
	// installed holds the owners of pods as Helm last left them.
	installed []owner
	// lastHelm is nil until the chart has been installed.
	lastHelm *HelmAttempt
}

// scope is a subject as one view shows it.
type scope struct {
	Subject
	View
}

// patterns holds each expression that has been compiled, since checks are made over and over.
var patterns sync.Map

// pattern returns a signature's expression, which loading has already validated.
func (s Subject) pattern(name string) *regexp.Regexp {
	text := s.Signatures[name].Match
	compiled, known := patterns.Load(text)
	if !known {
		compiled, _ = patterns.LoadOrStore(text, regexp.MustCompile(text))
	}
	return compiled.(*regexp.Regexp)
}

// Env is one lab as actions have it, with what they have done to it so far.
type Env struct {
	Subject
	Mutator access.Mutator
	Hosts   map[string]HostSpec
	// Values are those of the first installation.
	Values labspec.Values
	// Timeout bounds each wait.
	Timeout time.Duration
	// Status is told what a step waits for.
	Status func(string)
	// PodChanged, unless nil, brings the next look forward.
	PodChanged <-chan struct{}

	release     access.Release
	agents      map[string]labspec.Values
	agentStarts int
	// workloads holds the objects of each workload.
	workloads map[int][]client.Object
}
