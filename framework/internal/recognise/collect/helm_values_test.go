package collect

import (
	"fmt"
	"net/http"
	"testing"
)

func TestHelmOwnsACRDOnlyWithItsLabelAndBothAnnotations(t *testing.T) {
	const (
		label       = `"labels":{"app.kubernetes.io/managed-by":"Helm"}`
		annotations = `"annotations":{"meta.helm.sh/release-name":"mesh","meta.helm.sh/release-namespace":"platform"}`
	)
	for metadata, want := range map[string]bool{label + "," + annotations: true, label: false, annotations: false} {
		api := fakeAPI{trouble: func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/apis/g/v1/routes" {
				_, _ = fmt.Fprint(w, `{"apiVersion":"meta.k8s.io/v1","kind":"PartialObjectMetadataList"}`)
			} else {
				_, _ = fmt.Fprintf(w, `{"metadata":{%s},"spec":{"group":"g","names":{"plural":"routes"},"versions":[{"name":"v1","served":true}]}}`, metadata)
			}
			return true
		}}
		release := Release{Name: "mesh", Namespace: "platform", config: api.serve(t)}
		if crd, err := release.CRD(t.Context(), "routes.g"); err != nil || crd.OfRelease != want {
			t.Errorf("with %s: have %+v and %v", metadata, crd, err)
		}
	}
}
