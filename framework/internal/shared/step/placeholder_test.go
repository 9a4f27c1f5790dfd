package step_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestPlaceholders(t *testing.T) {
	unplaced := pod("unplaced", "web", "False")
	unplaced.Status.PodIP = ""
	l, env := newLab(t, pod("a", "web", "True"), unplaced,
		&corev1.Service{ObjectMeta: named("dns", ""), Spec: corev1.ServiceSpec{ClusterIP: "192.0.2.53"}},
		&corev1.Secret{ObjectMeta: named("s", ""), Data: map[string][]byte{"k": []byte("((image))")}})
	for text, want := range map[string]string{
		"((image)) ((host:vm)) ((node:control-plane))": "consul:1 192.0.2.1 192.0.2.1",
		"((pod:a)):((service:dns))":                    "192.0.2.7:192.0.2.53",
		"((file:vm/etc/ca.pem))":                       "text of /etc/ca.pem",
		"echo $((image)) ((1 + 2))":                    "echo $((image)) ((1 + 2))",
		"((secret:s/k))":                               "((image))", // what comes from the lab is not filled in again
	} {
		must(t, do(t, env, "exec: {host: vm, run: 'x "+text+"'}"))
		if have := l.ran[len(l.ran)-1]; have != "x "+want {
			t.Errorf("%s: want %q; have %q", text, want, have)
		}
	}
	for text, want := range map[string]string{
		"((app))": "no meshApp has run", "((pod:unplaced))": "no address yet", "((secret:s/z))": `no key "z"`, "((secret:z/k))": "not found",
	} {
		wantError(t, do(t, env, "exec: {host: vm, run: '"+text+"'}"), want)
	}
}

func TestSecretsAreStableInALabAndHidden(t *testing.T) {
	values := func() []string {
		l, env := newLab(t, &corev1.Secret{ObjectMeta: named("s", ""), Data: map[string][]byte{"k": []byte("read")}})
		const script = "exec: {host: vm, run: 'x ((token:a)) ((token:b)) ((gossip-key:a)) ((secret:s/k))'}"
		must(t, do(t, env, script+", "+script+", secret: {name: made, data: {k: written}}"))
		if l.ran[0] != l.ran[1] {
			t.Errorf("the values changed within a lab: %q", l.ran)
		}
		secrets := strings.Fields(l.ran[0] + " written")[1:]
		for _, secret := range secrets {
			if !slices.Contains(l.hidden, secret) {
				t.Errorf("%q would be shown", secret)
			}
		}
		return secrets
	}
	if one, other := values(), values(); one[0] == one[1] || one[0] == other[0] || one[2] == other[2] {
		t.Errorf("a value is used twice: %q, %q", one, other)
	}
}
