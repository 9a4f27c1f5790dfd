// Package consulapi makes consul/api clients that no CONSUL_* variable can affect.
package consulapi

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/consul/api"
)

// unset fills the settings that consul/api would take from the environment if they were empty.
const unset = "unset"

// New returns a client for the agent at address, an http or https URL that may have a path prefix. An empty token
// makes anonymous requests.
func New(httpClient *http.Client, address, token string) (*api.Client, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("the Consul address %q is not an http or https URL", address)
	}
	wrapped := *httpClient
	wrapped.Transport = transport{next: httpClient.Transport, token: token}
	return api.NewClient(&api.Config{
		Scheme: u.Scheme, Address: u.Host, PathPrefix: strings.TrimSuffix(u.Path, "/"), HttpClient: &wrapped,
		Token: unset, Namespace: unset, Partition: unset,
	})
}

// transport takes the fillers out of each request again.
type transport struct {
	next  http.RoundTripper
	token string
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	const tokenHeader = "X-Consul-Token"
	request = request.Clone(request.Context())
	if request.Header.Get(tokenHeader) == unset {
		request.Header.Del(tokenHeader)
		if t.token != "" {
			request.Header.Set(tokenHeader, t.token)
		}
	}
	query := request.URL.Query()
	for _, key := range []string{"ns", "partition"} {
		if query.Get(key) == unset {
			query.Del(key)
		}
	}
	request.URL.RawQuery = query.Encode()
	if t.next == nil {
		return http.DefaultTransport.RoundTrip(request)
	}
	return t.next.RoundTrip(request)
}
