package lab

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSpeedUpsListOnlyWhatApplied(t *testing.T) {
	const agent = `{kind: StatefulSet, spec: {template: {spec: {containers: [{name: consul, readinessProbe: {exec: {}, periodSeconds: 3},
  livenessProbe: {periodSeconds: 17}, resources: {limits: {cpu: 100m, memory: 25Mi}}}]}}}}`
	config := func(name string, servers int) string {
		return fmt.Sprintf(`{kind: ConfigMap, metadata: {name: %s}, data: {server.json: '{"bootstrap_expect": %d}'}}`, name, servers)
	}
	for _, c := range []struct {
		manifest   string
		applied    int
		has, lacks []string
	}{
		{config("other-server-config", 1), 0, nil, []string{"retry_interval"}},
		{config("mesh-server-config", 1), 2, []string{"retry_interval", "raft_multiplier"}, nil},
		{config("mesh-server-config", 10), 1, []string{"retry_interval"}, []string{"raft_multiplier"}},
		{agent + "\n---\n" + agent, 2, []string{"periodSeconds: 4", "periodSeconds: 17", "memory: 25Mi"}, []string{"cpu"}},
	} {
		s := &speedUps{prefix: "mesh"}
		out, err := s.Run(bytes.NewBufferString(c.manifest))
		if err != nil {
			t.Fatal(err)
		}
		inOutput := func(text string) bool { return strings.Contains(out.String(), text) }
		if len(s.applied) != c.applied || slices.ContainsFunc(c.lacks, inOutput) || len(slices.DeleteFunc(c.has, inOutput)) > 0 {
			t.Errorf("%s\nbecame\n%s\nwith %q", c.manifest, out, s.applied)
		}
	}
}
