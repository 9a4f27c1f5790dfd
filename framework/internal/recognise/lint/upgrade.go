package lint

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// immutable lists the fields that the API server will not change. Jobs are left out: the chart removes each when it is done,
// and every upgrade changes their image.
var immutable = map[string][]string{
	"StatefulSet":              {"spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"},
	"Deployment":               {"spec.selector"},
	"DaemonSet":                {"spec.selector"},
	"Service":                  {"spec.clusterIP"},
	"RoleBinding":              {"roleRef"},
	"ClusterRoleBinding":       {"roleRef"},
	"CustomResourceDefinition": {"spec.scope"},
}

// upgrade compares what the two charts render. Hooks are not part of a release, so Helm neither updates nor deletes them.
func (in *inspection) upgrade(before, after []*unstructured.Unstructured) {
	var deleted []string
	for _, old := range before {
		if annotation(old, "helm.sh/hook") != "" {
			continue
		}
		i := slices.IndexFunc(after, func(o *unstructured.Unstructured) bool {
			return o.GetKind() == old.GetKind() && o.GetName() == old.GetName() && o.GetNamespace() == old.GetNamespace()
		})
		if i < 0 {
			if old.GetKind() == "CustomResourceDefinition" && annotation(old, "helm.sh/resource-policy") != "keep" {
				deleted = append(deleted, old.GetName())
			}
			continue
		}
		for _, path := range immutable[old.GetKind()] {
			if !reflect.DeepEqual(storedField(old, path), storedField(after[i], path)) {
				in.add(Finding{Kind: Refused}, "The upgrade to %s changes %s of the %s %s, which Kubernetes refuses.", in.To.Name, path, old.GetKind(), old.GetName())
			}
		}
	}
	if len(deleted) > 0 {
		slices.Sort(deleted)
		in.add(Finding{Kind: Exposed}, "The upgrade to %s deletes these CRDs, and with them every object of their kinds in the cluster: %s. "+
			"Helm spares a CRD that has the annotation helm.sh/resource-policy=keep.", in.To.Name, strings.Join(deleted, ", "))
	}
}

func annotation(object *unstructured.Unstructured, name string) string {
	value, _, _ := unstructured.NestedString(object.Object, "metadata", "annotations", name)
	return value
}

// storedField returns a field as the API server compares it, which is without the kind and apiVersion of claim templates.
func storedField(object *unstructured.Unstructured, path string) any {
	value, _, _ := unstructured.NestedFieldCopy(object.Object, strings.Split(path, ".")...)
	templates, _ := value.([]any)
	for _, template := range templates {
		fields, _ := template.(map[string]any)
		delete(fields, "kind")
		delete(fields, "apiVersion")
	}
	return value
}
