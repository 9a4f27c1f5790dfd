package proof_test

import (
	"fmt"
	"maps"
	"strings"
)

// The two charts of the world.
const (
	affected = "1.0.0"
	fixed    = "1.1.0"
)

// keys are top-level keys of a scenario file.
type keys map[string]string

func (k keys) with(more keys) keys {
	all := maps.Clone(k)
	maps.Copy(all, more)
	return all
}

func do(script string) string { return "[exec: {node: control-plane, run: " + script + "}]" }

func eventFault(script string) string {
	return "{kind: event, do: " + do(script) + ", landed: [event: {pods: component=injector, reason: Unhealthy}]}"
}

// remedies lists remedies, each given as its keys but for the name.
func remedies(each ...string) keys {
	for i := range each {
		each[i] = fmt.Sprintf("{name: r%d, %s}", i+1, each[i])
	}
	return keys{"remedies": "[" + strings.Join(each, ", ") + "]"}
}

func remedy(claim, script string) string { return "claim: " + claim + ", do: " + do(script) }

// honest is the true account of the world.
var honest = keys{
	"formatVersion": "1", "id": "simulated", "title": "Simulated", "nature": "defect", "cause": "A probe fails.",
	"charts":     "{default: 1.0.0, affected: <1.1.0}",
	"fault":      eventFault("fail-probe"),
	"trigger":    "[meshApp: {name: web, bare: true, services: [], serviceAccount: default}]",
	"symptom":    "[log: {pods: component=injector, signature: rejected}]",
	"healthy":    "[pod: {pods: app=web, condition: Ready}]",
	"signatures": "{rejected: {match: ACL not found, strength: strong, message: m}, oom: {match: out of memory, strength: weak, message: m}}",
}

// fromTheStart makes the fault a setting of the first installation.
var fromTheStart = keys{
	"lab":   "{values: {broken: true}}",
	"fault": "{kind: state, landed: [object: {of: pod/injector}], recreate: " + do("recreate") + "}",
}

// laterState makes the fault a state that is brought about after a control.
var laterState = keys{"fault": "{kind: state, do: " + do("fail-probe") +
	", landed: [event: {pods: component=injector, reason: Unhealthy}], recreate: " + do("recreate") + "}"}

// faultShapes are the ways in which a scenario can have its fault.
var faultShapes = map[string]keys{"event": {}, "state": laterState, "from the start": fromTheStart}
