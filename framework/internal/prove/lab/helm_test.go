package lab

import (
	"errors"
	"testing"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
)

func TestHelmErrorsAreToldApart(t *testing.T) {
	for text, want := range map[string]string{
		"failed post-install: resource Job/default/consul-server-acl-init-cleanup not ready. status: InProgress\ncontext deadline exceeded": "hook",
		"post-upgrade hooks failed: timed out waiting for the condition":                                                                    "hook",
		"failed pre-install: context deadline exceeded":                                                                                     "other",
		`Job.batch "consul-server-acl-init" is invalid: spec.template: field is immutable`:                                                  "rejected",
		"execution error at (consul/templates/server-statefulset.yaml:3:4): server.bootstrapExpect cannot be less":                          "rejected",
		`resource mapping not found for name: "consul-server": no matches for kind "PodSecurityPolicy" in version "policy/v1beta1"`:         "rejected",
		`CustomResourceDefinition "gateways.gateway.networking.k8s.io" exists and cannot be imported into the current release`:              "rejected",
		"Kubernetes cluster unreachable: connection refused":                                                                                "other",
	} {
		err, have := classify(errors.New(text), time.Second), "other"
		if errors.Is(err, access.ErrHookTimeout) {
			have = "hook"
		} else if errors.As(err, &access.RejectedError{}) {
			have = "rejected"
		}
		if err == nil || have != want {
			t.Errorf("%q: have %s (%v), want %s", text, have, err, want)
		}
	}
}
