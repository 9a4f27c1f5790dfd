package vmclient

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/hashicorp/consul/api"

	"github.com/consul-repro/consul-repro/internal/consulapi"
)

// ClientOptions says how to talk to a host's agent.
type ClientOptions struct {
	// TLS uses HTTPS. The certificate is not checked, since the connection can lead nowhere but to this host.
	TLS bool
	// Port is 8500 by default, or 8501 with TLS.
	Port int
	// Token is the ACL token. With none, requests are anonymous.
	Token string
}

// Client returns a client for the host's agent, which no CONSUL_* variable affects. It works across restarts of the
// agent. Requests go through the engine to the host's own 127.0.0.1, so they need no route to the container.
func (h *Host) Client(o ClientOptions) (*api.Client, error) {
	scheme, port := "http", cmp.Or(o.Port, 8500)
	if o.TLS {
		scheme, port = "https", cmp.Or(o.Port, 8501)
	}
	if port < 1 || port > 65535 {
		return nil, fmt.Errorf("%d is not a port", port)
	}
	transport := &http.Transport{
		DialContext:     func(ctx context.Context, _, _ string) (net.Conn, error) { return h.dial(ctx, port) },
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		IdleConnTimeout: time.Minute,
	}
	h.mu.Lock()
	h.transports = append(h.transports, transport)
	h.mu.Unlock()
	return consulapi.New(&http.Client{Transport: transport}, fmt.Sprintf("%s://127.0.0.1:%d", scheme, port), o.Token)
}
