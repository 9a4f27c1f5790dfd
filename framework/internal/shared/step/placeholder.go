package step

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/deep"
)

// Placeholder is a kind of ((name:argument)), which stands for something known only once the lab runs.
type Placeholder struct {
	Name, Argument, Help string
	// spelled says on a page what it stands for, with the argument for %s.
	spelled string
	fill    func(ctx context.Context, in scope, argument string) (string, error)
	// lookUp, unless nil, gives the arguments with which `kubectl get` prints the value. Otherwise a user must supply it.
	lookUp func(argument string) string
}

// Placeholders lists every kind.
var Placeholders = []Placeholder{
	{"app", "", "The name of this observation's first meshApp.", "name of the application%s", fillApp, nil},
	{"app", "NAME", "The name of the objects of the meshApp NAME, in this observation.", "name of the application %s", fillNamedApp, nil},
	{"image", "", "The Consul image, which the workers have, or the control plane if there are none.", "Consul image%s",
		func(_ context.Context, in scope, _ string) (string, error) { return in.Prober.Image(), nil }, nil},
	{"host", "NAME", "The address of a host.", "address of the machine %s", fillHost, nil},
	{"node", "NAME", "The address of a node: control-plane, worker1, worker2 and so on.", "address of the node %s", fillNode, nil},
	{"api-server", "", "The URL at which hosts reach the Kubernetes API.", "URL at which the servers reach the Kubernetes API%s",
		func(ctx context.Context, in scope, _ string) (string, error) {
			address, err := fillNode(ctx, in, "control-plane")
			return "https://" + address + ":6443", err
		}, nil},
	{"storage-class", "", "A StorageClass that has volumes.", "name of a StorageClass that has volumes%s",
		func(context.Context, scope, string) (string, error) { return "standard", nil }, nil},
	{"pod", "NAME", "The address of a pod.", "address of the pod %s", fillPod,
		func(name string) string { return "pod " + name + " -o jsonpath='{.status.podIP}'" }},
	{"service", "NAME", "The cluster IP of a Service.", "cluster IP of %s", fillService,
		func(name string) string { return "service " + name + " -o jsonpath='{.spec.clusterIP}'" }},
	{"secret", "NAME/KEY", "A value from a Secret.", "value in the Secret %s", fillSecret,
		func(argument string) string {
			name, key, _ := strings.Cut(argument, "/")
			return fmt.Sprintf(`secret %s -o go-template='{{index .data %q | base64decode}}'`, name, key)
		}},
	{"file", "HOST/PATH", "The text of a file on a host.", "text of the file %s", fillFile, nil},
	{"token", "NAME", "A random ACL token, the same throughout a lab.", "%s ACL token",
		func(_ context.Context, in scope, name string) (string, error) {
			return in.hidden(uuid.NewSHA1(uuid.Nil, []byte(in.Seed+"token:"+name)).String()), nil
		}, nil},
	{"gossip-key", "NAME", "A random gossip key, the same throughout a lab.", "%s gossip key",
		func(_ context.Context, in scope, name string) (string, error) {
			key := sha256.Sum256([]byte(in.Seed + "gossip-key:" + name))
			return in.hidden(base64.StdEncoding.EncodeToString(key[:])), nil
		}, nil},
}

// The optional dollar sign is matched so that the shell's $((n)) can be left alone.
var placeholderPattern = regexp.MustCompile(`\$?\(\(([a-z][a-z-]*)(?::([\w./-]+))?\)\)`)

// ReplacePlaceholders returns text with each placeholder replaced by what with returns, or the first error.
func ReplacePlaceholders(text string, with func(kind Placeholder, argument string) (string, error)) (string, error) {
	var first error
	out := placeholderPattern.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '$' || first != nil {
			return match
		}
		parts := placeholderPattern.FindStringSubmatch(match)
		var forms []string
		for _, kind := range Placeholders {
			if kind.Name == parts[1] && (kind.Argument == "") == (parts[2] == "") &&
				(!strings.Contains(kind.Argument, "/") || strings.Contains(parts[2], "/")) {
				value, err := with(kind, parts[2])
				if err != nil {
					first = fmt.Errorf("%s: %w", match, err)
				}
				return value
			}
			forms = append(forms, kind.Form())
		}
		first = fmt.Errorf("%s is not a placeholder; there are %s", match, strings.Join(forms, ", "))
		return match
	})
	return out, first
}

// Form is how the placeholder is written.
func (p Placeholder) Form() string {
	return "((" + strings.TrimSuffix(p.Name+":"+p.Argument, ":") + "))"
}

func spellOut(text string) string {
	text, _ = ReplacePlaceholders(text, func(kind Placeholder, argument string) (string, error) {
		return "<" + fmt.Sprintf(kind.spelled, argument) + ">", nil
	})
	return text
}

// expand returns a deep copy of value with its placeholders filled in.
func expand[T any](ctx context.Context, in scope, value T) (T, error) {
	return MapPlaceholders(value, func(kind Placeholder, argument string) (string, error) { return kind.fill(ctx, in, argument) })
}

// MapPlaceholders returns a deep copy of value with the placeholders of all its strings replaced, and the first error.
func MapPlaceholders[T any](value T, replace func(kind Placeholder, argument string) (string, error)) (T, error) {
	var first error
	value = deep.MapStrings(value, func(text string) string {
		text, err := ReplacePlaceholders(text, replace)
		first = cmp.Or(first, err)
		return text
	})
	return value, first
}

func (s Subject) hidden(secret string) string {
	s.Hide(secret)
	return secret
}

func fillApp(_ context.Context, in scope, _ string) (string, error) {
	if name := in.apps[in.Workload]; name != "" {
		return name, nil
	}
	return "", mistake{errors.New("no meshApp has run")}
}

func fillNamedApp(_ context.Context, in scope, app string) (string, error) {
	for _, name := range []string{numbered(app, in.View), app} {
		if slices.Contains(in.deployed, name) {
			return name, nil
		}
	}
	return "", mistake{errors.New("no meshApp of that name has run")}
}

func fillHost(_ context.Context, in scope, name string) (string, error) {
	host, err := in.Prober.Host(name)
	if err != nil {
		return "", err
	}
	return host.IP(), nil
}

func fillNode(_ context.Context, in scope, name string) (string, error) {
	node, err := in.Prober.Node(name)
	if err != nil {
		return "", err
	}
	return node.IP(), nil
}

func (s Subject) inNamespace(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: s.Target.Namespace, Name: name}
}

func fillPod(ctx context.Context, in scope, name string) (string, error) {
	var pod corev1.Pod
	err := in.Reader.Objects().Get(ctx, in.inNamespace(name), &pod)
	if err == nil && pod.Status.PodIP == "" {
		err = errors.New("the pod has no address yet")
	}
	return pod.Status.PodIP, err
}

func fillService(ctx context.Context, in scope, name string) (string, error) {
	var service corev1.Service
	err := in.Reader.Objects().Get(ctx, in.inNamespace(name), &service)
	return service.Spec.ClusterIP, err
}

func fillSecret(ctx context.Context, in scope, argument string) (string, error) {
	name, key, _ := strings.Cut(argument, "/")
	var secret corev1.Secret
	if err := in.Reader.Objects().Get(ctx, in.inNamespace(name), &secret); err != nil {
		return "", err
	}
	value, ok := secret.Data[key]
	if !ok {
		return "", fmt.Errorf("the Secret has no key %q", key)
	}
	in.Hide(string(value))
	return string(value), nil
}

func fillFile(ctx context.Context, in scope, argument string) (string, error) {
	name, path, _ := strings.Cut(argument, "/")
	host, err := in.Prober.Host(name)
	if err != nil {
		return "", err
	}
	data, err := host.ReadFile(ctx, "/"+path)
	return string(data), err
}
