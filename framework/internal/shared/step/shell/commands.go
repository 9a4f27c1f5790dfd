package shell

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/action"
)

// hasCommands reports whether commands could do an action for everyone. Otherwise it is given in words.
func hasCommands(a action.Action, target labspec.Target) bool {
	switch {
	case a.Instruction != "":
		return false
	case a.Apply != nil:
		// kubectl refuses an object whose namespace is not that of its flag.
		objects, _ := a.Apply.Objects()
		return !slices.ContainsFunc(objects, func(o *unstructured.Unstructured) bool {
			return cmp.Or(o.GetNamespace(), target.Namespace) != target.Namespace
		})
	case a.Exec != nil:
		return a.Exec.Pods != ""
	case a.Helm != nil:
		return !a.Helm.Reset && a.Helm.Expect != "failure" && a.Helm.Release == ""
	case a.Patch != nil:
		ref, _ := a.Patch.Object.Parse(target)
		return ref.Name != "" // kubectl patches only by name
	}
	return a.Delete != nil || a.DeletePods != nil || a.Restart != nil || a.Secret != nil || a.Terminate != nil || a.Uninstall != nil
}

// write adds the commands of an action that has some.
func (b *block) write(a action.Action) {
	b.actions = append(b.actions, a)
	switch {
	case a.Apply != nil:
		b.run("%s apply -f - %s", b.kubectl(b.Namespace), b.heredoc(string(*a.Apply)))
		b.created = true
	case a.Delete != nil:
		b.delete(a.Delete)
	case a.DeletePods != nil:
		b.run("%s", b.apply("delete", a.DeletePods.Objects()))
	case a.Exec != nil:
		b.exec(a.Exec)
	case a.Helm != nil:
		b.upgrade(a.Helm)
	case a.Patch != nil:
		b.patch(a.Patch)
	case a.Restart != nil:
		b.requireObjects(a.Restart.Objects())
		b.run("%s\n%s", b.apply("rollout restart", a.Restart.Objects()), b.apply("rollout status", a.Restart.Objects()))
	case a.Secret != nil:
		b.secret(a.Secret)
	case a.Terminate != nil:
		b.requireObjects(a.Terminate.Pods.Objects())
		b.run("%s --wait=false%s", b.apply("delete", a.Terminate.Pods.Objects()), only(a.Terminate.Force, " --force --grace-period=0"))
	case a.Uninstall != nil:
		b.uninstall()
	}
}

func (b *block) delete(d *action.Delete) {
	cascade := " --cascade=foreground"
	if d.Orphan {
		cascade = " --cascade=orphan"
	}
	// Once the block has changed something, a controller may be replacing the only object that a phase would choose.
	if d.Phase == "" || !b.created {
		b.requireObjects(d.Of)
	}
	if d.Phase == "" {
		b.run("%s%s", b.apply("delete", d.Of), cascade)
		return
	}
	ref, _ := d.Of.Parse(b.Target)
	b.run("found=$(%s -o jsonpath='{.items[?(@.status.phase==%q)].metadata.name}')\n[ -z \"$found\" ] || xargs %s delete %s%s <<<\"$found\"",
		b.list(d.Of), d.Phase, b.kubectl(ref.Namespace), b.word(ref.Kind), cascade)
}

func (b *block) exec(e *action.Exec) {
	pods := e.Pods.Objects()
	ref, _ := pods.Parse(b.Target)
	b.requireObjects(pods)
	list, command := b.list(pods, "status.phase=Running")+" -o name", b.kubectl(ref.Namespace)+` exec -i "$pod"`
	if e.Container != "" {
		command += " -c " + b.word(e.Container)
	}
	if command += " -- sh -e " + b.heredoc(e.Run); e.Each {
		// The list is assigned first, since the loop would pass over a kubectl that fails.
		b.run("found=$(%s)\n: \"${found:?no such pod is running}\"\nwhile read -r pod; do\n%s\ndone <<<\"$found\"", list, command)
	} else {
		b.run("pod=$(%s | sed -n 1p)\n%s", list, command)
	}
}

func (b *block) patch(p *action.Patch) {
	b.requireObjects(p.Object)
	for _, key := range slices.Sorted(maps.Keys(p.Append)) {
		b.appendLines(p.Object, key, strings.TrimSpace(p.Append[key]))
	}
	if flag, _, text := p.Form(); p.Append == nil {
		b.run("%s --type %s -p %s", b.apply("patch", p.Object), flag, b.word(strings.TrimSpace(text)))
	}
	if p.Rollout {
		b.run("%s", b.apply("rollout status", p.Object))
	}
}

func (b *block) appendLines(configMap step.Objects, key, lines string) {
	ref, _ := configMap.Parse(b.Target)
	read := fmt.Sprintf(`file=$(%s -o go-template=%s)`, b.apply("get", configMap), b.word(fmt.Sprintf(`{{or (index .data %q) ""}}`, key)))
	firstLine, _, _ := strings.Cut(lines, "\n")
	b.check("%s\n[ -n \"$file\" ] || { echo %s >&2; exit 1; }\ncase $file in *%s*) echo %s >&2; exit 1 ;; esac",
		read, b.word(ref.Name+" has no "+key), b.word(firstLine), b.word(key+" already has "+firstLine))
	b.run("%s\n%s create configmap %s --from-literal %s\"$file\"%s --dry-run=client -o json |\n  %s --type merge --patch-file /dev/stdin",
		read, b.kubectl(ref.Namespace), b.word(ref.Name), b.word(key+"="), b.word("\n"+lines+"\n"), b.apply("patch", configMap))
}

// copySecret leaves the original's owner behind, since the garbage collector would not find that and would delete the copy.
func (b *block) copySecret(s *action.Secret) {
	template := `{apiVersion: v1, kind: Secret, metadata: {name: {{.metadata.name}}}, data: { {{range $key, $value := .data}}"{{$key}}": "{{$value}}", {{end}}}}`
	b.run("secret=$(%s -o go-template=%s)\nprintf -- '---\\n%%s\\n' \"$secret\" | %s apply --server-side --force-conflicts -f -",
		b.of(s.From).apply("get", step.Objects("secret/"+s.Name)), shellescape.Quote(template), b.kubectl(b.Namespace))
}

func (b *block) secret(s *action.Secret) {
	if s.From != "" {
		b.copySecret(s)
		return
	}
	command := b.kubectl(b.Namespace) + " create secret generic " + b.word(s.Name)
	for _, key := range slices.Sorted(maps.Keys(s.Data)) {
		command += " --from-literal " + b.word(key+"="+s.Data[key])
	}
	// A client-side apply would copy the value into an annotation.
	b.run("%s --dry-run=client -o yaml |\n  %s apply --server-side --force-conflicts -f -", command, b.kubectl(b.Namespace))
}
