// Package scenario is the file format: its types, strict loading, validation and schema.
package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/signature"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// FormatVersion is the newest version of the format.
const FormatVersion = 1

// Scenario is one documented failure.
type Scenario struct {
	// At.File is the file that the scenario came from.
	At step.Position `yaml:"-"`
	// Target is the installation whose names have been written into the scenario's text. For gives another.
	Target labspec.Target `yaml:"-"`
	// UsesPrefix says that the file names the chart's objects by ((prefix)).
	UsesPrefix bool `yaml:"-"`
	// OnDisk says that At.File can be read again. That of a built-in scenario cannot.
	OnDisk bool `yaml:"-"`
	// Evidence is read from the file beside a scenario.yaml.
	Evidence Evidence `yaml:"-"`
	text     []byte

	FormatVersion int      `yaml:"formatVersion" check:"required" help:"The version of this format: 1."`
	ID            string   `yaml:"id" check:"required,label" help:"The scenario's name, in lower case with hyphens."`
	Title         string   `yaml:"title" check:"required" help:"The failure in one line."`
	Topic         string   `yaml:"topic" help:"The heading under which the index lists it."`
	Core          bool     `yaml:"core" help:"The scenario belongs to the quick set that make test runs."`
	Nature        string   `yaml:"nature" check:"required" enum:"defect,misconfiguration,environment,analogue" help:"Whose fault it is. An analogue imitates a platform that kind is not."`
	Story         string   `yaml:"story" help:"What the operator sees."`
	Cause         string   `yaml:"cause" check:"required" help:"Why it happens."`
	Caveat        string   `yaml:"caveat" help:"How the lab differs from the field. It is shown with every result."`
	Confirm       []Probe  `yaml:"confirm" help:"How to confirm the failure on one's own cluster. The first command should tell it from its look-alikes."`
	Sources       []string `yaml:"sources" help:"Where the failure was reported or fixed."`
	Charts        Charts   `yaml:"charts" check:"required" help:"Where the scenario runs, and what it expects there."`

	Lab        Lab                            `yaml:"lab" help:"The cluster, the hosts and the release."`
	Control    step.Actions                   `yaml:"control" help:"For a failure whose cause is in the trigger: the healthy twin of that trigger, which the control runs in its place."`
	Fault      Fault                          `yaml:"fault" check:"required" help:"What goes wrong."`
	Trigger    step.Actions                   `yaml:"trigger" help:"What the user does. It runs before every observation."`
	Symptom    step.Checks                    `yaml:"symptom" check:"required" help:"What the failure looks like."`
	Healthy    step.Checks                    `yaml:"healthy" check:"required" help:"What a working lab looks like."`
	Detect     step.Detector                  `yaml:"detect" help:"Checks that recognise the failure in any cluster, from its objects, events and current log lines. They must pass where the symptom holds, and not in the control or after a cure."`
	Detected   string                         `yaml:"detected" enum:"likely,possible,risk" help:"What diagnose makes of a detector that passes. The default is likely. possible is for objects that a working cluster can have too, and risk for those that many have."`
	Exposed    *Exposure                      `yaml:"exposed" help:"The settings that lead to the failure, for reproduce lint. It must be true of the values that broke, and false of those that a fix installs."`
	Signatures map[string]signature.Signature `yaml:"signatures" help:"The messages by name. Checks assert them, and diagnosis searches for them."`
	Remedies   []Remedy                       `yaml:"remedies" help:"What people propose. Each is tried in a lab of its own."`
	Timing     Timing                         `yaml:"timing" help:"How long states must hold, and how long to wait."`
}

// Probe is a command for the reader's own cluster. It is never run.
type Probe struct {
	Run   string `yaml:"run" check:"required" help:"The command."`
	Shows string `yaml:"shows" check:"required" help:"What it shows if this is the failure."`
}

// Charts says where a scenario runs.
type Charts struct {
	Default  string         `yaml:"default" check:"required,version" help:"The published version to use when none is asked for."`
	Applies  labspec.Charts `yaml:"applies" help:"The charts that can run the scenario, such as \"minimal || >=0.42.0\". The default is all."`
	Why      string         `yaml:"why" help:"Why the others cannot."`
	Affected labspec.Charts `yaml:"affected" help:"For a defect: the charts that have it. The others are expected to be not-affected."`
	Occurs   labspec.Charts `yaml:"occurs" help:"The charts on which the failure can happen at all, by this fault or another. Diagnosis rules it out elsewhere. The default is affected, or else all."`
	Notes    string         `yaml:"notes" help:"What else is known about versions."`
	Proven   []string       `yaml:"proven" help:"Charts to list as proven, besides those that reproduce evidence has recorded."`
	Checked  []string       `yaml:"checked" help:"Charts to list as checked, besides those that reproduce check --record has recorded."`
}

// Lab describes what is built before the fault.
type Lab struct {
	Workers int                      `yaml:"workers" help:"Worker nodes. With none, the control plane runs the pods."`
	Hosts   map[string]step.HostSpec `yaml:"hosts" help:"Machines outside the cluster, by name. An agent step starts Consul on one."`
	Values  labspec.Values           `yaml:"values" help:"Helm values. The lab sets global.name to ((prefix)), and server.replicas to 1 unless it is set here."`
	Eras    []Era                    `yaml:"eras" help:"More values, for some charts only."`
	Before  step.Actions             `yaml:"before" help:"Steps before the installation."`
	Install Install                  `yaml:"install" help:"How the chart is installed."`
	After   step.Actions             `yaml:"after" help:"Steps after the installation."`
}

// Era holds the values for some charts.
type Era struct {
	When    labspec.Charts `yaml:"when" check:"required" help:"The charts that get these values."`
	Values  labspec.Values `yaml:"values" check:"required" help:"Values laid over lab.values."`
	Workers int            `yaml:"workers" help:"Fewer workers than lab.workers."`
}

// Install says how the first installation is made.
type Install struct {
	Apply  string `yaml:"apply" enum:"server,client" help:"Server-side apply (the default) or client-side."`
	Expect string `yaml:"expect" enum:"ready,applied,hang" help:"As in the helm step."`
}

// Fault is the cause of the failure.
type Fault struct {
	At       step.Position `yaml:"-"`
	Kind     string        `yaml:"kind" check:"required" enum:"event,state" help:"An event happens and is over; it is repeated after a cure. A state lasts until it is mended."`
	Do       step.Actions  `yaml:"do" help:"The steps that cause it. With neither these nor control, the lab is broken from the start, and is never seen healthy before a cure."`
	Landed   step.Checks   `yaml:"landed" check:"required" help:"What shows that the fault took effect, whatever the chart then does. It must not pass before the fault."`
	Recreate step.Actions  `yaml:"recreate" help:"For a state: the steps that recreate the affected pods. They must replace a pod, or restart a container or an agent. A fix is still healthy after them."`
}

// IsEvent reports whether the fault can simply happen again.
func (f Fault) IsEvent() bool { return f.Kind == "event" }

// Remedy is something that people propose.
type Remedy struct {
	At           step.Position  `yaml:"-"`
	Name         string         `yaml:"name" check:"required" help:"The remedy, as an instruction."`
	Claim        result.Outcome `yaml:"claim" check:"required" enum:"fix,workaround,prevention,no-effect,different-failure,rejected" help:"What it does."`
	Why          string         `yaml:"why" help:"Why it works, or does not."`
	DestroysData bool           `yaml:"destroysData" help:"It loses data. Pages and diagnoses warn of that."`
	When         labspec.Charts `yaml:"when" help:"The charts on which it is tried."`
	Do           step.Actions   `yaml:"do" help:"The steps."`
	Install      Install        `yaml:"install" help:"For a prevention: in place of lab.install."`
	Trigger      step.Actions   `yaml:"trigger" help:"In place of the scenario's trigger, for a remedy that changes what the user does."`
	Instead      step.Checks    `yaml:"instead" help:"For different-failure: what is seen in place of the symptom."`
	Rejection    string         `yaml:"rejection" check:"regexp" help:"For rejected: what the refusal must match."`
	Undo         step.Actions   `yaml:"undo" help:"Accepted for older files, and never run."`
}

// Timing holds the times of the experiment.
type Timing struct {
	Hold     time.Duration `yaml:"hold" help:"How long a state must last to count. The default, and the least, is 5s."`
	Window   time.Duration `yaml:"window" help:"How long a remedy is watched for an effect, and health for a relapse. The default is 45s."`
	Timeout  time.Duration `yaml:"timeout" help:"The limit of every wait, and of how far the window stretches for a claimed cure. The default is 3m."`
	Patience time.Duration `yaml:"patience" help:"Accepted for older files. It stands in for window if it is longer than that default."`
}

const (
	leastHold     = 5 * time.Second
	defaultWindow = 45 * time.Second
)

// Filled returns the times with their defaults.
func (t Timing) Filled() Timing {
	hold := cmp.Or(t.Hold, leastHold)
	return Timing{Hold: hold, Window: cmp.Or(t.Window, max(defaultWindow, t.Patience, hold)), Timeout: cmp.Or(t.Timeout, 3*time.Minute)}
}

// Expects returns the verdict that the scenario claims for a chart.
func (s *Scenario) Expects(chart string) result.Verdict {
	switch {
	case !s.Charts.Applies.Holds(chart):
		return result.NotApplicable
	case !s.Charts.Affected.Holds(chart):
		return result.NotAffected
	default:
		return result.Reproduced
	}
}

// OccursOn returns the charts that can have the failure. That the lab cannot run a chart does not clear that chart.
func (s *Scenario) OccursOn() labspec.Charts { return cmp.Or(s.Charts.Occurs, s.Charts.Affected) }

// Words returns all that a person might search a scenario by: its id, title, topic, story and messages.
func (s *Scenario) Words() string {
	words := []string{s.ID, s.Title, s.Topic, s.Story}
	for _, name := range slices.Sorted(maps.Keys(s.Signatures)) {
		if s.Signatures[name].Strength != signature.None {
			words = append(words, s.Signatures[name].Message)
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// HasControl reports whether a lab is seen healthy before the fault.
func (s *Scenario) HasControl() bool { return len(s.Fault.Do) > 0 || len(s.Control) > 0 }

// Values returns the values of the first installation on a chart.
func (s *Scenario) Values(chart string) labspec.Values {
	values := labspec.Values{}.With("server.replicas", 1).Merge(s.Lab.Values)
	for _, era := range s.Lab.Eras {
		if era.When.Holds(chart) {
			values = values.Merge(era.Values)
		}
	}
	return values.With("global.name", s.Target.Prefix)
}

// Workers returns how many worker nodes the lab has on a chart.
func (s *Scenario) Workers(chart string) int {
	workers := s.Lab.Workers
	for _, era := range s.Lab.Eras {
		if era.When.Holds(chart) {
			workers = cmp.Or(era.Workers, workers)
		}
	}
	return workers
}

// Setup returns the steps that build the lab. A prevention may pass its own way to install.
func (s *Scenario) Setup(instead Install) step.Actions {
	install := step.Action{At: s.At, Helm: &step.Helm{
		Apply:  cmp.Or(instead.Apply, s.Lab.Install.Apply),
		Expect: cmp.Or(instead.Expect, s.Lab.Install.Expect),
	}}
	return append(append(append(step.Actions{}, s.Lab.Before...), install), s.Lab.After...)
}

// Parts gives a remedy as a person would apply it on a chart. One that does not help has none: it is described, and never
// printed ready to run.
func (r Remedy) Parts(chart string, target labspec.Target) (parts []step.Part) {
	if !r.Claim.Helps() {
		return nil
	}
	switch r.Install.Apply {
	case "server":
		parts = append(parts, step.Part{Instruction: "Install the chart with Helm 4, and do not turn its server-side apply off."})
	case "client":
		parts = append(parts, step.Part{Instruction: "Install the chart with Helm 3, or with Helm 4 and `--server-side=false`."})
	}
	return append(parts, r.Do.On(chart).Parts(target)...)
}
