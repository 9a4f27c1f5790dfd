package lab

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/consul-repro/consul-repro/framework/internal/prove/cluster"
)

// SpeedUps describes the ways in which the lab has been quicker than a cluster in the field.
func (l *Lab) SpeedUps() []string {
	return append(cluster.SpeedUps(l.spec.Cluster), l.speedUps.applied...)
}

// speedUps edits the rendered chart. It changes when things happen and never what: liveness and startup probes,
// leases and memory limits stay as they are.
type speedUps struct {
	// prefix is that of the release's objects.
	prefix  string
	applied []string
}

func (s *speedUps) note(description string) {
	if !slices.Contains(s.applied, description) {
		s.applied = append(s.applied, description)
	}
}

// Run implements Helm's PostRenderer.
func (s *speedUps) Run(rendered *bytes.Buffer) (*bytes.Buffer, error) {
	out := &bytes.Buffer{}
	for documents := utilyaml.NewYAMLToJSONDecoder(rendered); ; {
		var object unstructured.Unstructured
		if err := documents.Decode(&object.Object); errors.Is(err, io.EOF) {
			return out, nil
		} else if err != nil {
			return nil, err
		}
		if object.Object == nil {
			continue
		}
		s.quickenAgents(&object)
		for _, list := range []string{"initContainers", "containers"} {
			field, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "template", "spec", list)
			containers, _ := field.([]any)
			for _, container := range containers {
				if fields, ok := container.(map[string]any); ok {
					s.quickenContainer(fields)
				}
			}
		}
		text, err := yaml.Marshal(object.Object)
		if err != nil {
			return nil, err
		}
		out.WriteString("---\n")
		out.Write(text)
	}
}

var loneServer = regexp.MustCompile(`"bootstrap_expect":\s*1\b`)

// quickenAgents adds a file that sorts first in the agents' configuration folder, so that any other setting wins.
func (s *speedUps) quickenAgents(object *unstructured.Unstructured) {
	data, ok := object.Object["data"].(map[string]any)
	if name := object.GetName(); !ok || object.GetKind() != "ConfigMap" || name != s.prefix+"-client-config" && name != s.prefix+"-server-config" {
		return
	}
	data["00-speed-ups.json"] = `{"retry_interval": "1s"}`
	s.note("agents retry a join every second")
	if server, _ := data["server.json"].(string); loneServer.MatchString(server) {
		data["00-speed-ups.json"] = `{"retry_interval": "1s", "performance": {"raft_multiplier": 1}}`
		s.note("a lone server elects itself at Raft's fastest setting")
	}
}

// The injector has a default for a flag that is absent, so its limits are raised and not removed.
var injectedCPULimit = regexp.MustCompile(`(-(?:init-container|default-consul-sidecar)-cpu-limit)=\S+`)

func (s *speedUps) quickenContainer(container map[string]any) {
	const lifted = "CPU limits are lifted"
	if _, limited, _ := unstructured.NestedFieldNoCopy(container, "resources", "limits", "cpu"); limited {
		unstructured.RemoveNestedField(container, "resources", "limits", "cpu")
		s.note(lifted)
	}
	if probe, ok := container["readinessProbe"].(map[string]any); ok && container["name"] == "consul" && probe["exec"] != nil {
		probe["initialDelaySeconds"], probe["periodSeconds"], probe["timeoutSeconds"] = 0, 4, 5
		s.note("agents' readiness probes start at once, run every 4s and may take 5s")
	}
	if probe, ok := container["readinessProbe"].(map[string]any); ok && container["name"] == "sidecar-injector" {
		probe["initialDelaySeconds"], probe["periodSeconds"] = 0, 1
		s.note("the injector's readiness probe starts at once, and runs every second")
	}
	command, _ := container["command"].([]any)
	for i, word := range command {
		if script, ok := word.(string); ok && injectedCPULimit.MatchString(script) {
			s.note(lifted)
			command[i] = injectedCPULimit.ReplaceAllString(script, "$1=2")
		}
	}
}
