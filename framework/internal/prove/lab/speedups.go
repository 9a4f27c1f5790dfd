package lab

import (
	"bytes"
	"errors"
	"io"
	"regexp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/consul-repro/consul-repro/framework/internal/prove/cluster"
)

// SpeedUps describes the ways in which the lab is quicker than a cluster in the field.
func SpeedUps(spec cluster.Spec) []string {
	if spec.RealTime {
		return nil
	}
	return append(cluster.SpeedUps(spec),
		"agents retry a join every second",
		"a lone server elects itself at Raft's fastest setting",
		"agents' readiness probes start at once, run every 4s and may take 5s",
		"the injector's readiness probe starts at once, and runs every second",
		"CPU limits are lifted")
}

// speedUps edits the rendered chart. It changes when things happen and never what: liveness and startup probes,
// leases and memory limits stay as they are.
type speedUps struct{}

// Run implements Helm's PostRenderer.
func (speedUps) Run(rendered *bytes.Buffer) (*bytes.Buffer, error) {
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
		quickenAgents(&object)
		for _, list := range []string{"initContainers", "containers"} {
			field, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "template", "spec", list)
			containers, _ := field.([]any)
			for _, container := range containers {
				if fields, ok := container.(map[string]any); ok {
					quickenContainer(fields)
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
func quickenAgents(object *unstructured.Unstructured) {
	data, ok := object.Object["data"].(map[string]any)
	if name := object.GetName(); !ok || object.GetKind() != "ConfigMap" || name != "consul-client-config" && name != "consul-server-config" {
		return
	}
	data["00-speed-ups.json"] = `{"retry_interval": "1s"}`
	if server, _ := data["server.json"].(string); loneServer.MatchString(server) {
		data["00-speed-ups.json"] = `{"retry_interval": "1s", "performance": {"raft_multiplier": 1}}`
	}
}

// The injector has a default for a flag that is absent, so its limits are raised and not removed.
var injectedCPULimit = regexp.MustCompile(`(-(?:init-container|default-consul-sidecar)-cpu-limit)=\S+`)

func quickenContainer(container map[string]any) {
	unstructured.RemoveNestedField(container, "resources", "limits", "cpu")
	if probe, ok := container["readinessProbe"].(map[string]any); ok && container["name"] == "consul" {
		probe["initialDelaySeconds"], probe["periodSeconds"], probe["timeoutSeconds"] = 0, 4, 5
	}
	if probe, ok := container["readinessProbe"].(map[string]any); ok && container["name"] == "sidecar-injector" {
		probe["initialDelaySeconds"], probe["periodSeconds"] = 0, 1
	}
	command, _ := container["command"].([]any)
	for i, word := range command {
		if script, ok := word.(string); ok {
			command[i] = injectedCPULimit.ReplaceAllString(script, "$1=2")
		}
	}
}
