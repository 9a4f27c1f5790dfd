package step

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Part is a stretch of actions as a person does them on their own cluster: a block to paste, or an instruction.
type Part struct {
	// Block checks what it needs before it changes anything, and stops at the first error. It runs in bash and zsh.
	Block string
	// Instruction is a step that no command could do for everyone. Example, unless empty, shows how the lab does it.
	Instruction, Example string

	actions Actions
	// inputs are the shell variables that the block requires, each with the placeholder that it stands for.
	inputs map[string]string
}

// scripted is an action that can be given as commands.
type scripted interface {
	// write adds the commands to a block. It returns false, and adds nothing, if this use of the action has none.
	write(b *block) bool
}

// instructed is an action that can be put in words.
type instructed interface {
	instruction(target labspec.Target) (words, example string)
}

// Parts gives the actions as a person would do them.
func (as Actions) Parts(target labspec.Target) (parts []Part) {
	b := &block{target: target}
	endBlock := func() {
		if len(b.actions) > 0 {
			parts = append(parts, Part{Block: b.String(), actions: b.actions, inputs: b.inputs})
		}
		b = &block{target: target}
	}
	for _, a := range as {
		_, kind := a.kind()
		if commands, ok := kind.(scripted); ok && a.Instruction == "" && commands.write(b) {
			b.actions = append(b.actions, a)
			continue
		}
		endBlock()
		part := Part{actions: Actions{a}}
		if words, ok := kind.(instructed); ok {
			part.Instruction, part.Example = words.instruction(target)
		}
		if a.Instruction != "" {
			part.Instruction, part.Example = a.Instruction, ""
		}
		part.Instruction, part.Example = spellOut(strings.TrimSpace(part.Instruction)), spellOut(strings.TrimSpace(part.Example))
		parts = append(parts, part)
	}
	endBlock()
	return parts
}

// Shell joins parts into one text, with the instructions as comments.
func Shell(parts []Part) string {
	var texts []string
	for _, part := range parts {
		text := part.Block
		if text == "" {
			text = "# " + strings.ReplaceAll(strings.TrimSpace(part.Instruction+"\n"+part.Example), "\n", "\n# ")
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n")
}

// DoAsPrinted is Do, but for each block that a user would be given it runs that very block.
func (as Actions) DoAsPrinted(ctx context.Context, env *Env, view View) error {
	for _, part := range as.On(env.Chart).Parts(env.Target) {
		if part.Block == "" {
			if err := part.actions.Do(ctx, env, view); err != nil {
				return err
			}
		} else if err := part.run(ctx, env, scope{env.Subject, view}); err != nil {
			return fmt.Errorf("%s: the printed commands: %w", part.actions[0].At, err)
		}
	}
	return nil
}

func (p Part) run(ctx context.Context, env *Env, in scope) error {
	variables, err := expand(ctx, in, p.inputs)
	if err != nil {
		return err
	}
	env.Status("the printed commands")
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(len(p.actions))*env.Timeout, errors.New("they did not end in time"))
	defer cancel()
	if err := mustSucceed(env.Mutator.RunBlock(ctx, p.Block, variables)); err != nil {
		return err
	}
	// Later steps build on the release as the block has left it.
	if !slices.ContainsFunc(p.actions, func(a Action) bool { return a.Helm != nil || a.Uninstall != nil }) {
		return nil
	}
	for _, a := range p.actions {
		if a.Helm != nil {
			env.release = a.Helm.after(env.release, env.Values)
			env.lastHelm = attempt(env.release.Values, nil)
		}
	}
	env.installed, err = listOwners(ctx, in, ofRelease(in.Target)...)
	return err
}
