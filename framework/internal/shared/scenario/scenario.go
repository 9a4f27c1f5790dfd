// Package scenario is the file format: its types, strict loading, validation and schema.
package scenario

import (
	"cmp"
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
	Fault      Fault                          `yaml:"fault" check:"required" help:"What goes wrong."`
	Trigger    step.Actions                   `yaml:"trigger" help:"What the user does. It runs before every observation."`
	Symptom    step.Checks                    `yaml:"symptom" check:"required" help:"What the failure looks like."`
	Healthy    step.Checks                    `yaml:"healthy" check:"required" help:"What a working lab looks like."`
	Signatures map[string]signature.Signature `yaml:"signatures" help:"The messages by name. Checks assert them, and diagnosis searches for them."`
	Remedies   []Remedy                       `yaml:"remedies" help:"What people propose, tried in this order."`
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
	Notes    string         `yaml:"notes" help:"What else is known about versions."`
	Proven   []string       `yaml:"proven" help:"The charts on which a run has ended as expected."`
	Checked  []string       `yaml:"checked" help:"The charts on which it was rendered and compared with the source by reproduce check, and never run."`
}

// Lab describes what is built before the fault.
type Lab struct {
	Workers int                      `yaml:"workers" help:"Worker nodes. With none, the control plane runs the pods."`
	Hosts   map[string]step.HostSpec `yaml:"hosts" help:"Machines outside the cluster, by name. An agent step starts Consul on one."`
	Values  labspec.Values           `yaml:"values" help:"Helm values. The lab sets global.name to consul, and server.replicas to 1 unless it is set here."`
	Eras    []Era                    `yaml:"eras" help:"More values, for some charts only."`
	Before  step.Actions             `yaml:"before" help:"Steps before the installation."`
	Install Install                  `yaml:"install" help:"How the chart is installed."`
	After   step.Actions             `yaml:"after" help:"Steps after the installation."`
}

// Era holds the values for some charts.
type Era struct {
	When   labspec.Charts `yaml:"when" check:"required" help:"The charts that get these values."`
	Values labspec.Values `yaml:"values" check:"required" help:"Values laid over lab.values."`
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
	Do       step.Actions  `yaml:"do" help:"The steps that cause it. With none, the lab is broken from the start."`
	Landed   step.Checks   `yaml:"landed" check:"required" help:"What shows that the fault took effect, whatever the chart then does. It must not pass before the fault."`
	Recreate step.Actions  `yaml:"recreate" help:"For a state: the steps that recreate the affected pods. A fix is still healthy after them."`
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
	Undo         step.Actions   `yaml:"undo" help:"Steps that bring the symptom back; [] if there is nothing to do. A remedy that changes state and has no undo is followed by a fresh lab."`
}

// Timing holds the times of the experiment.
type Timing struct {
	Hold     time.Duration `yaml:"hold" help:"How long a state must last to count. The default, and the least, is 5s."`
	Patience time.Duration `yaml:"patience" help:"How long a remedy that claims no cure is given to show one. The default is 8s."`
	Timeout  time.Duration `yaml:"timeout" help:"The limit of every wait. The default is 3m."`
}

const leastHold = 5 * time.Second

// Filled returns the times with their defaults.
func (t Timing) Filled() Timing {
	return Timing{cmp.Or(t.Hold, leastHold), cmp.Or(t.Patience, 8*time.Second), cmp.Or(t.Timeout, 3*time.Minute)}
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

// Values returns the values of the first installation on a chart.
func (s *Scenario) Values(chart string) labspec.Values {
	values := labspec.Values{}.With("server.replicas", 1).Merge(s.Lab.Values)
	for _, era := range s.Lab.Eras {
		if era.When.Holds(chart) {
			values = values.Merge(era.Values)
		}
	}
	return values.With("global.name", labspec.Release)
}

// Setup returns the steps that build the lab. A prevention may pass its own way to install.
func (s *Scenario) Setup(instead Install) step.Actions {
	install := step.Action{At: s.At, Helm: &step.Helm{
		Apply:  cmp.Or(instead.Apply, s.Lab.Install.Apply),
		Expect: cmp.Or(instead.Expect, s.Lab.Install.Expect),
	}}
	return append(append(append(step.Actions{}, s.Lab.Before...), install), s.Lab.After...)
}

// Commands gives a remedy as commands to copy, as it would be applied on a chart.
func (r Remedy) Commands(chart string) string {
	steps := r.Do.On(chart)
	if r.Install.Apply != "" {
		steps = append(step.Actions{{Helm: &step.Helm{Apply: r.Install.Apply}}}, steps...)
	}
	return steps.Shell()
}
