package offline

import "testing"

func TestOnlyAFormOfFalseAllowsTheNetwork(t *testing.T) {
	for text, want := range map[string]bool{"": false, "0": false, "false": false, "F": false, "1": true, "true": true, "yes": true} {
		t.Setenv("REPRODUCE_OFFLINE", text)
		if have := Requested(); have != want {
			t.Errorf("%q gives %v, want %v", text, have, want)
		}
	}
}
