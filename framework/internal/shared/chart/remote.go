package chart

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/getter"
	"helm.sh/helm/v4/pkg/registry"
	"helm.sh/helm/v4/pkg/repo/v1"
	"sigs.k8s.io/yaml"
)

// The two kinds of remote repository, each read with Helm's own client.

// patience is how long a server may take to begin its answer. It is short, since a run may go on without the repository.
var patience = 8 * time.Second

const longestDownload = 10 * time.Minute

func impatientTransport() *http.Transport {
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: patience}).DialContext,
		TLSHandshakeTimeout: patience, ResponseHeaderTimeout: patience, IdleConnTimeout: patience,
		DisableCompression: true, // some servers send an archive as gzip-encoded, and it must not be unpacked on the way
	}
}

// listIndex reads a repository that is served over HTTP.
func (r *repository) listIndex() (offer, error) {
	text, err := r.get(r.base.JoinPath("index.yaml"))
	if err != nil {
		return nil, err
	}
	var index repo.IndexFile
	if err := yaml.Unmarshal(text, &index); err != nil {
		return nil, fmt.Errorf("index.yaml is not a chart index: %w", err)
	}
	offered := offer{}
	for _, entry := range index.Entries["consul"] {
		if entry == nil || entry.Metadata == nil || len(entry.URLs) == 0 || !isVersion(strings.TrimPrefix(entry.Version, "v")) {
			continue
		}
		offered[strings.TrimPrefix(entry.Version, "v")] = func() ([]byte, error) {
			resolved, err := repo.ResolveReferenceURL(r.base.String(), entry.URLs[0])
			if err != nil {
				return nil, err
			}
			address, err := url.Parse(resolved)
			if err != nil {
				return nil, err
			}
			data, err := r.get(address)
			if want := strings.TrimPrefix(entry.Digest, "sha256:"); err == nil && want != "" && !strings.EqualFold(want, digest(data)) {
				return nil, fmt.Errorf("its digest is %s, and the index says %s", digest(data), want)
			}
			return data, err
		}
	}
	return offered, nil
}

// get sends the repository's credentials to its own host alone, and keeps them out of its errors.
func (r *repository) get(address *url.URL) ([]byte, error) {
	if address.Scheme == r.base.Scheme && address.Host == r.base.Host {
		address.User = r.base.User
	}
	client, err := getter.NewHTTPGetter(getter.WithTransport(impatientTransport()), getter.WithTimeout(longestDownload))
	if err != nil {
		return nil, err
	}
	answer, err := client.Get(address.String())
	if err == nil {
		return answer.Bytes(), nil
	} else if _, unanswered := errors.AsType[*url.Error](err); unanswered {
		return nil, err
	}
	return nil, errors.New(strings.ReplaceAll(err.Error(), address.String()+" ", path.Base(address.Path)))
}

// listTags reads an OCI registry. One on this machine is asked without TLS, as Docker does.
func (r *repository) listTags() (offer, error) {
	password, _ := r.base.User.Password()
	options := []registry.ClientOption{
		registry.ClientOptHTTPClient(&http.Client{Transport: impatientTransport(), Timeout: longestDownload}),
		registry.ClientOptBasicAuth(r.base.User.Username(), password),
	}
	if host := r.base.Hostname(); host == "localhost" || net.ParseIP(host).IsLoopback() {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
	if err != nil {
		return nil, err
	}
	name := path.Join(r.base.Host, r.base.Path, "consul")
	versions, err := client.Tags(name)
	offered := offer{}
	for _, version := range versions {
		offered[version] = func() ([]byte, error) {
			pulled, err := client.Pull(name + ":" + version)
			if err != nil {
				return nil, err
			}
			return pulled.Chart.Data, nil
		}
	}
	return offered, err
}
