package step

import (
	"context"
	"fmt"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Action is one change to the lab. Exactly one kind is set.
type Action struct {
	At   Position       `yaml:"-"`
	When labspec.Charts `yaml:"when" help:"The charts on which the step runs."`

	Agent      *Agent      `yaml:"agent"`
	Apply      *Apply      `yaml:"apply"`
	BlockPort  *BlockPort  `yaml:"blockPort"`
	CNI        *CNI        `yaml:"cni"`
	Delete     *Delete     `yaml:"delete"`
	DeletePods *DeletePods `yaml:"deletePods"`
	Exec       *Exec       `yaml:"exec"`
	Helm       *Helm       `yaml:"helm"`
	MeshApp    *MeshApp    `yaml:"meshApp"`
	Patch      *Patch      `yaml:"patch"`
	Restart    *Restart    `yaml:"restart"`
	Secret     *Secret     `yaml:"secret"`
	Uninstall  *Uninstall  `yaml:"uninstall"`
	Wait       *Wait       `yaml:"wait"`
}

type action interface {
	do(ctx context.Context, env *Env) error
	// shell is how a person would do the same on their own cluster.
	shell() string
}

// stateless marks the actions that leave every setting as it was.
type stateless interface{ stateless() }

// Validate requires exactly one kind.
func (a Action) Validate() error {
	names, _ := chosen(a)
	return exactlyOneKind(names)
}

func (a Action) kind() (string, action) {
	names, kinds := chosen(a)
	return names[0], kinds[0].(action)
}

// Actions run in order.
type Actions []Action

// On returns the actions that run on a chart.
func (as Actions) On(chart string) (on Actions) {
	for _, a := range as {
		if a.When.Holds(chart) {
			on = append(on, a)
		}
	}
	return on
}

// Do runs the actions and stops at the first error.
func (as Actions) Do(ctx context.Context, env *Env) error {
	for _, a := range as.On(env.Chart) {
		name, kind := a.kind()
		env.Status(name)
		var err error
		// Helm and agent settings are remembered with their placeholders, and checks are filled in at each look.
		if a.Helm == nil && a.Agent == nil && a.Wait == nil {
			kind, err = expand(ctx, env, kind)
		}
		if err == nil {
			err = kind.do(ctx, env)
		}
		if err != nil {
			return fmt.Errorf("%s: %s: %w", a.At, name, err)
		}
	}
	return nil
}

// ChangeState reports whether the lab is another one after the actions, even if it shows the same symptom.
func (as Actions) ChangeState() bool {
	for _, a := range as {
		_, kind := a.kind()
		if _, ok := kind.(stateless); !ok {
			return true
		}
	}
	return false
}

// Shell gives the actions as commands to copy, with placeholders in angle brackets.
func (as Actions) Shell() string {
	var parts []string
	for _, a := range as {
		if _, kind := a.kind(); kind.shell() != "" {
			parts = append(parts, strings.TrimSpace(kind.shell()))
		}
	}
	return spellOut(strings.Join(parts, "\n"))
}

// quote makes text one word of a shell command.
func quote(text string) string {
	return "'" + strings.ReplaceAll(strings.TrimSpace(text), "'", `'\''`) + "'"
}

// heredoc feeds text to a shell command.
func heredoc(command, text string) string {
	return command + " <<'EOF'\n" + strings.TrimSpace(text) + "\nEOF"
}
