package step

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Append adds to a file in a ConfigMap.
type Append struct {
	ConfigMap string `yaml:"configMap" check:"required" help:"Its name, after an optional NAMESPACE:."`
	Key       string `yaml:"key" check:"required" help:"The file's key, which must exist."`
	Text      string `yaml:"text" check:"required" help:"The lines to add."`
}

// Help implements Kind.
func (*Append) Help() string {
	return "Adds lines to the end of a file in a ConfigMap, and keeps what is there."
}

func (a *Append) name(target labspec.Target) client.ObjectKey {
	if namespace, name, ok := strings.Cut(a.ConfigMap, ":"); ok {
		return client.ObjectKey{Namespace: namespace, Name: name}
	}
	return client.ObjectKey{Namespace: target.Namespace, Name: a.ConfigMap}
}

func (a *Append) do(ctx context.Context, env *Env, in scope) error {
	var configMap corev1.ConfigMap
	if err := in.Reader.Objects().Get(ctx, a.name(in.Target), &configMap); err != nil {
		return err
	}
	file, ok := configMap.Data[a.Key]
	if !ok {
		return fmt.Errorf("%s has no key %q", a.ConfigMap, a.Key)
	}
	configMap.Data[a.Key] = strings.TrimRight(file, "\n") + "\n" + strings.TrimSpace(a.Text) + "\n"
	return rejection(env.Mutator.Kube().Update(ctx, &configMap))
}

func (a *Append) write(b *block) bool {
	name, text := a.name(b.target), strings.TrimSpace(a.Text)
	kubectl := "kubectl -n " + b.word(name.Namespace)
	firstLine, _, _ := strings.Cut(text, "\n")
	b.check(`file=$(%s get configmap %s -o go-template=%s)`, kubectl, b.word(name.Name), b.word(fmt.Sprintf(`{{or (index .data %q) ""}}`, a.Key)))
	b.check(`[ -n "$file" ] || { echo %s >&2; exit 1; }`, b.word(name.Name+" has no "+a.Key))
	b.check(`case $file in *%s*) echo %s >&2; exit 1 ;; esac`, b.word(firstLine), b.word(a.Key+" already has "+firstLine))
	b.run("%[1]s create configmap %[2]s --from-literal %[3]s\"$file\"%[4]s --dry-run=client -o json |\n  %[1]s patch configmap %[2]s --type merge --patch-file /dev/stdin",
		kubectl, b.word(name.Name), b.word(a.Key+"="), b.word("\n"+text+"\n"))
	return true
}
