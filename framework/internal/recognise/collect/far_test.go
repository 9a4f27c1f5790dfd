package collect

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"k8s.io/client-go/rest"
)

// gateway serves many clusters at one address. A request's token is the UID of its cluster, and with no token no namespace is shown.
func gateway(t *testing.T) *rest.Config {
	t.Helper()
	return fakeAPI{pods: threeServers, trouble: on("/namespaces", func(w http.ResponseWriter, r *http.Request) {
		if uid := r.Header.Get("Authorization"); uid == "" {
			status(http.StatusForbidden)(w, r)
		} else {
			_, _ = fmt.Fprintf(w, `{"kind":"NamespaceList","apiVersion":"v1","items":[{"metadata":{"name":"kube-system","uid":%q}}]}`, uid)
		}
	})}.serve(t)
}

func TestClustersAreToldApartByMoreThanTheirAddress(t *testing.T) {
	one, another := gateway(t).Host, gateway(t).Host
	for name, c := range map[string]struct {
		near, far rest.Config
		want      error
	}{
		"two behind one address":     {rest.Config{Host: one, BearerToken: "a"}, rest.Config{Host: one, BearerToken: "b"}, nil},
		"one with two addresses":     {rest.Config{Host: one, BearerToken: "a"}, rest.Config{Host: another, BearerToken: "a"}, ErrSameCluster},
		"one address, and no UID":    {rest.Config{Host: one, BearerToken: "a"}, rest.Config{Host: one}, ErrSameCluster},
		"two addresses, and no UIDs": {rest.Config{Host: one}, rest.Config{Host: another}, nil},
	} {
		if _, err := Read(t.Context(), &c.near, Options{Far: &Far{Config: &c.far, Context: "far"}}); !errors.Is(err, c.want) {
			t.Errorf("%s: have %v, want %v", name, err, c.want)
		}
	}
}
