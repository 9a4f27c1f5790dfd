package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Helm is an installation or upgrade of the release.
type Helm struct {
	Chart       string         `yaml:"chart" check:"version" help:"Move to this published version. The default is to stay."`
	Values      labspec.Values `yaml:"values" help:"Values laid over the release's current ones."`
	Reset       bool           `yaml:"reset" help:"Start from the chart and values of the first installation."`
	Apply       string         `yaml:"apply" enum:"server,client" help:"Server-side apply (Helm 4's default) or client-side (Helm 3's). It holds for later steps too."`
	Replace     bool           `yaml:"replace" help:"Replace objects instead of patching them. It needs client-side apply."`
	Expect      string         `yaml:"expect" enum:"ready,applied,hang,failure,either" help:"ready (the default) waits for hooks and rollouts. applied waits only for hooks, and gives up on them quietly. hang requires that the release is not ready in time. failure requires that Helm fails. either waits for hooks, and leaves success or failure to a helm check."`
	Within      time.Duration  `yaml:"within" help:"How long applied and hang wait, by default 10s; and either, by default the timeout."`
	Error       string         `yaml:"error" check:"regexp" help:"With failure: what the error must match."`
	UnknownKeys []string       `yaml:"unknownKeys" help:"Dotted keys that the chart does not have, and that are set on purpose."`
}

// Help implements Kind.
func (*Helm) Help() string { return "Upgrades the release, or installs it if there is none." }

// Validate refuses settings that would not be used.
func (h *Helm) Validate() error {
	if (h.Expect == "failure") != (h.Error != "") {
		return errors.New("expect: failure and error go together")
	}
	if h.Within != 0 && h.Expect != "applied" && h.Expect != "hang" && h.Expect != "either" {
		return errors.New("within goes with expect: applied, hang or either")
	}
	return nil
}

// after returns the release as the step leaves it. first holds the values of the first installation.
func (h *Helm) after(release access.Release, first labspec.Values) access.Release {
	if h.Reset || release.Values == nil {
		release.Chart, release.Values = "", first
	}
	release.Chart = cmp.Or(h.Chart, release.Chart)
	release.Values = release.Values.Merge(h.Values)
	release.Replace = h.Replace
	if h.Apply != "" {
		release.ClientSide = h.Apply == "client"
	}
	return release
}

func (h *Helm) plan(p *Plan, at Position) {
	p.release, p.unknownKeys = h.after(p.release, p.First), slices.Concat(p.unknownKeys, h.UnknownKeys)
	p.Releases = append(p.Releases, PlannedRelease{
		At: at, Chart: p.release.Chart, Values: p.release.Values, Added: h.Values, MayBeRefused: h.Expect == "failure" || h.Expect == "either", unknownKeys: p.unknownKeys,
	})
}

func (*Helm) expandsLate() {}

func (h *Helm) do(ctx context.Context, env *Env, in scope) error {
	env.release = h.after(env.release, env.Values)
	release, err := expand(ctx, in, env.release)
	if err != nil {
		return err
	}
	release.HookTimeout = cmp.Or(h.Within, env.Timeout)
	if h.Expect == "applied" || h.Expect == "hang" {
		release.HookTimeout = cmp.Or(h.Within, 10*time.Second)
	}
	err = env.Mutator.Helm(ctx, release)
	env.lastHelm = attempt(env.release.Values, err)
	if err == nil || errors.Is(err, access.ErrHookTimeout) {
		var unlisted error
		if env.installed, unlisted = listOwners(ctx, in, ofRelease(in.Target)...); unlisted != nil {
			return unlisted
		}
	}

	switch {
	case h.Expect == "failure":
		return h.failure(err)
	case h.Expect == "either" && !errors.As(err, &access.LabError{}):
		return ctx.Err()
	case errors.Is(err, access.ErrHookTimeout) && (h.Expect == "applied" || h.Expect == "hang"):
		return nil
	case errors.Is(err, access.ErrHookTimeout):
		return fmt.Errorf("%w: %s", err, releaseReady(ctx, in).Detail)
	case err != nil || h.Expect == "applied":
		return err
	case h.Expect == "hang":
		var found Finding
		for waiter, end := env.Waiter(), time.Now().Add(release.HookTimeout); err == nil && time.Now().Before(end); err = waiter.Pause(ctx, found, end) {
			if found = releaseReady(ctx, in); found.Status == Pass {
				return errors.New("want the release to hang; have it ready")
			}
		}
		if err == nil && !found.Failed() {
			return errors.New("want the release to hang; have " + found.Detail)
		}
		return err
	default:
		return env.await(ctx, func() Finding { return releaseReady(ctx, in) })
	}
}

func (h *Helm) failure(err error) error {
	switch {
	case err == nil:
		return errors.New("want Helm to fail; have success")
	case errors.As(err, &access.LabError{}):
		return err
	case !regexp.MustCompile(h.Error).MatchString(err.Error()):
		// The error is flattened, or a remedy would count as rejected for a reason that nobody claimed.
		return fmt.Errorf("want an error that matches %s; have %s", h.Error, err.Error())
	}
	return nil
}

func (h *Helm) write(b *block) bool {
	if h.Reset || h.Expect == "failure" {
		return false
	}
	if b.savedValues && !b.uninstalled {
		b.run(`%s -o yaml >"$values"`, b.helm("get values")) // an earlier command has added to them
	}
	b.saveRelease()
	b.chart = cmp.Or(h.Chart, b.chart)
	command, version := b.helm("upgrade"), cmp.Or(b.chart, `"$version"`)
	if b.uninstalled {
		command = b.helm("install")
	}
	addOnce(&b.checks, "helm show chart hashicorp/consul --version "+version+" >/dev/null")
	command += ` hashicorp/consul --version ` + version + ` -f "$values"`
	switch h.Apply {
	case "server":
		addOnce(&b.required, `case $(helm version --short) in v3*) echo 'server-side apply needs Helm 4' >&2; exit 1 ;; esac`)
		if command += " --server-side=true"; !b.uninstalled {
			command += " --force-conflicts"
		}
	case "client":
		addOnce(&b.checks, `case $(helm version --short) in v3*) flag='' ;; *) flag=--server-side=false ;; esac`)
		command += ` ${flag:+"$flag"}`
	}
	if h.Replace {
		command += " --force" // Helm 4 calls it --force-replace, and still takes this
	}
	if cmp.Or(h.Expect, "ready") == "ready" {
		command += " --wait --timeout 15m"
	}
	if h.Expect == "either" && h.Within != 0 {
		command += " --timeout " + h.Within.String()
	}
	if h.Values != nil {
		values, _ := yaml.Marshal(h.Values)
		command += " -f - " + b.heredoc(string(values))
	}
	if h.Expect == "either" {
		// The lines after the first are the values.
		first, _, _ := strings.Cut(command, "\n")
		command = first + " || echo 'This upgrade is allowed to fail. Going on.' >&2" + command[len(first):]
	}
	b.run("%s", command)
	b.created, b.uninstalled = true, false
	return true
}

func (h *Helm) instruction(labspec.Target) (words, example string) {
	words = "Upgrade the release"
	if h.Reset {
		words += ", back to the chart and values of its first installation"
	}
	if h.Expect == "failure" {
		words += ", which Helm refuses"
	}
	if h.Values == nil {
		return words + ".", ""
	}
	values, _ := yaml.Marshal(h.Values)
	return words + ", with these values added.", string(values)
}
