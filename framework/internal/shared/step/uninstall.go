package step

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Uninstall removes the release.
type Uninstall struct{}

// Help implements Kind.
func (*Uninstall) Help() string {
	return "Uninstalls the release and waits for its pods to stop. As with Helm, claims and the Secrets that jobs made stay. Write `uninstall: {}`."
}

func (*Uninstall) do(ctx context.Context, env *Env, in scope) error {
	if err := env.Mutator.Uninstall(ctx); err != nil {
		return err
	}
	env.installed = nil
	return env.await(ctx, func() Finding {
		var pods corev1.PodList
		if err := in.Reader.Objects().List(ctx, &pods, ofRelease(in.Target)...); err != nil {
			return unknown(err)
		}
		for _, pod := range pods.Items {
			if pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed || pod.DeletionTimestamp != nil {
				return failed(pod.Name+" gone", podState(&pod))
			}
		}
		return Finding{Status: Pass}
	})
}

func (*Uninstall) write(b *block) bool {
	if b.savedValues {
		b.run(`%s -o yaml >"$values"`, b.helm("get values"))
	}
	b.saveRelease()
	b.run(`echo "If this stops halfway: your chart is $version, and your values are in $values"`)
	b.run("%s --wait --cascade foreground", b.helm("uninstall"))
	b.uninstalled = true
	return true
}

func ofRelease(target labspec.Target) []client.ListOption {
	return []client.ListOption{client.InNamespace(target.Namespace), client.MatchingLabels{"release": target.Release}}
}
