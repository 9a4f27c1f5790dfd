package labspec

import (
	"fmt"
	"strings"
	"testing"
)

func TestNewTarget(t *testing.T) {
	for given, want := range map[[3]string]string{
		{}:                          "{consul default consul}",
		{"", "platform", ""}:        "{consul platform consul}",
		{"mesh", "platform", ""}:    "{mesh platform mesh-consul}",
		{"mesh", "", "hashi"}:       "{mesh default hashi}",
		{"Mesh", "", ""}:            `the release "Mesh"`,
		{"", "a; kubectl", ""}:      `the namespace "a; kubectl"`,
		{"", "", "ends-in-hyphen-"}: `the global.name "ends-in-hyphen-"`,
	} {
		target, err := NewTarget(given[0], given[1], given[2])
		if have := fmt.Sprint(target, err); !strings.Contains(have, want) {
			t.Errorf("%q: have %s, want %s", given, have, want)
		}
	}
}

func TestFillLeavesTheShellsArithmetic(t *testing.T) {
	if have, want := DefaultTarget.Fill("((prefix))-server.((namespace)) $((release))"), "consul-server.default $((release))"; have != want {
		t.Errorf("have %q, want %q", have, want)
	}
}
