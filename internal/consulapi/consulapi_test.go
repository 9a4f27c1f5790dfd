package consulapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/hashicorp/consul/api"

	"github.com/consul-repro/consul-repro/internal/consulapi"
)

func TestVariablesAreIgnored(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%q", fmt.Sprint(r.URL, " ", r.Header["X-Consul-Token"], r.Header["Authorization"]))
	}))
	defer server.Close()
	missing := filepath.Join(t.TempDir(), "missing")
	for name, value := range map[string]string{
		"CONSUL_HTTP_ADDR": "unix://" + missing, "CONSUL_HTTP_TOKEN": "theirs", "CONSUL_HTTP_TOKEN_FILE": missing,
		"CONSUL_HTTP_AUTH": "user:password", "CONSUL_HTTP_SSL": "true", "CONSUL_CACERT": missing,
		"CONSUL_CLIENT_CERT": missing, "CONSUL_NAMESPACE": "theirs", "CONSUL_PARTITION": "theirs",
	} {
		t.Setenv(name, value)
	}
	for _, c := range []struct {
		prefix, token string
		options       *api.QueryOptions
		want          string
	}{
		{"", "", nil, "/v1/status/leader [] []"},
		{"", "theirs", nil, "/v1/status/leader [theirs] []"},
		{"/pods/a:8500/proxy/", "ours", nil, "/pods/a:8500/proxy/v1/status/leader [ours] []"},
		{"", "ours", &api.QueryOptions{Token: "once", Namespace: "n"}, "/v1/status/leader?ns=n [once] []"},
	} {
		client, err := consulapi.New(server.Client(), server.URL+c.prefix, c.token)
		if err != nil {
			t.Fatal(err)
		}
		if have, err := client.Status().LeaderWithQueryOptions(c.options); have != c.want {
			t.Errorf("have %q, %v; want %q", have, err, c.want)
		}
	}
}

func TestAddressMustBeAURL(t *testing.T) {
	for _, address := range []string{"", "127.0.0.1:8500", "unix:///consul.sock", "http://"} {
		if _, err := consulapi.New(http.DefaultClient, address, ""); err == nil {
			t.Errorf("%q is accepted", address)
		}
	}
}
