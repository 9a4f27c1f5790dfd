package collect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/explain"
	"github.com/consul-repro/consul-repro/framework/internal/recognise/snapshot"
)

// callReader reads what lies on the way of one call. It asks explain what that is, reads it, and asks again.
type callReader struct {
	*deepReader
	call explain.Call
	ends explain.Ends
	// done holds what has been asked for, with or without success.
	done map[string]bool
	// consul is nil until a server has been connected to, and noConsul then says why there is none.
	consul   *server
	noConsul error
	// far is nil unless there is a second cluster. Its Consul is not asked, so it needs no token.
	far *callReader
}

// CallError means that the cluster lacks an end of the call, or that the call does not fit them.
type CallError struct{ error }

// ReadCall gives a bundle with only the way of one call. It needs options.Deep. What it may not see is named in the bundle.
func ReadCall(ctx context.Context, config *rest.Config, options Options, call explain.Call) (Bundle, error) {
	r, disconnect, err := newCallReader(ctx, config, options, call)
	if err != nil {
		return nil, err
	}
	defer disconnect()
	defer r.leaveConsul()
	if far := options.Far; far != nil {
		if r.far, disconnect, err = newCallReader(ctx, far.Config, far.options(r.collector), call); err != nil {
			return nil, far.failed(err)
		}
		defer disconnect()
		r.objects.Far = r.far.objects
	}

	if err := r.readEnds(ctx); err != nil {
		return nil, err
	}
	for {
		found, err := r.explain(ctx)
		if err != nil {
			return nil, err
		}
		more := r.readWanted(ctx, found.Wants) || r.far != nil && r.far.readWanted(ctx, found.FarWants)
		if !more {
			if more, err = r.readServices(ctx, found.Wants); err != nil {
				return nil, err
			}
		}
		if !more {
			if r.far != nil {
				r.reading.Far = r.far.bundle(found.FarWants)
			}
			return r.bundle(found.Wants), ctx.Err()
		}
	}
}

func newCallReader(ctx context.Context, config *rest.Config, options Options, call explain.Call) (r *callReader, disconnect func(), err error) {
	c := newCollector(options)
	if disconnect, err = c.connect(ctx, config); err != nil {
		return nil, nil, err
	}
	r = &callReader{deepReader: c.newDeepReader(), call: call, ends: call.Ends(), done: map[string]bool{}}
	c.Deep.Routing, c.reading.Consul, c.reading.Path = true, r.found, &snapshot.Path{}
	return r, disconnect, nil
}

// readWanted stops after the first step that reads anything, since each may change the way, and so what the later ones should read.
func (r *callReader) readWanted(ctx context.Context, wants explain.Wants) (more bool) {
	return wants.MeshGateways && r.readMeshGateways(ctx) || r.readAddresses(ctx, wants.Addresses) || r.readSidecars(ctx, wants.Proxies) || r.readAround(ctx, wants.Pods)
}

func (r *callReader) bundle(wants explain.Wants) Bundle {
	slices.Sort(r.reading.NotRead)
	r.reading.NotRead = slices.Compact(r.reading.NotRead)
	return Bundle{ObjectsFile: r.objectsText(r.onTheWay(wants))}
}

// first reports whether something is asked for for the first time.
func (r *callReader) first(words ...string) bool {
	key := strings.Join(words, " ")
	asked := r.done[key]
	r.done[key] = true
	return !asked
}

// explain follows the call through what has been read. If an end is missing, it first reads the names that may have been meant.
func (r *callReader) explain(ctx context.Context) (*explain.Explanation, error) {
	r.objects.Reading = r.reading
	r.objects.Reading.Kind = "" // it is no bundle yet, and errors should not speak of one
	if r.far != nil {
		r.far.objects.Reading = r.far.reading
	}
	found, err := explain.Explain(r.objects, r.call)
	if missing, is := errors.AsType[explain.NotFoundError](err); is && r.first("names", missing.Kind) {
		if err := r.readCandidates(ctx, missing.Kind); err != nil {
			return nil, err
		}
		return r.explain(ctx)
	} else if err != nil {
		return nil, CallError{err}
	}
	return found, nil
}

func (r *callReader) readSidecars(ctx context.Context, wanted []explain.Sidecar) bool {
	wanted = slices.DeleteFunc(wanted, func(s explain.Sidecar) bool {
		return !r.first("proxy", s.Pod.Namespace, s.Pod.Name, fmt.Sprint(s.Index))
	})
	r.askProxies(ctx, wanted)
	for _, why := range r.found.SilentProxies {
		r.notRead("Envoy's admin", why)
	}
	return len(wanted) > 0
}

// onTheWay leaves out the objects that were read only to find others.
func (r *callReader) onTheWay(wants explain.Wants) []*snapshot.Object {
	names := append([]string{r.ends.Service, "mesh", "global"}, wants.Services...)
	return slices.DeleteFunc(slices.Clone(r.objects.All), func(o *snapshot.Object) bool {
		switch {
		case o.Kind == pods.Kind:
			return !slices.Contains(wants.Pods, o) && !slices.ContainsFunc(r.reading.Path.Selectors, func(service snapshot.Key) bool { return serviceSelects(r.objects.Find(service), o) })
		case o.Kind == services.Kind:
			return !r.isTarget(o) && !slices.ContainsFunc(wants.Pods, func(pod *snapshot.Object) bool { return serviceSelects(o, pod) })
		case o.Kind == "DaemonSet":
			return !slices.Contains(explain.Enforcers, o.Name)
		case o.Kind == "ServiceIntentions":
			return !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(string(o.JSON()), `"destination":{"name":"`+name+`"}`) })
		case o.Kind == "IngressGateway", o.Kind == "TerminatingGateway":
			return !slices.ContainsFunc(wants.Pods, func(pod *snapshot.Object) bool { return explain.Configures(o.Kind, o.Name, pod) })
		case snapshot.EntryKinds[o.Kind] != "":
			return !slices.Contains(names, o.Name)
		}
		return o.Template() != nil
	})
}
