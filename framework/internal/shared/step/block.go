package step

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// block builds one text to paste into a shell. All that can be checked or looked up comes before the first change.
type block struct {
	target  labspec.Target
	actions Actions
	inputs  map[string]string
	// The three sections of the text, in order.
	required, checks, commands []string
	// created is true once a command may have made objects, after which nothing more can be looked up in advance.
	created bool
	// savedValues says that $values holds the release's values, and uninstalled that it is their only copy.
	savedValues, uninstalled bool
	// chart, unless empty, is the version to which a command has moved the release.
	chart string
}

func (b *block) String() string {
	lines := slices.Concat([]string{"(", "set -euo pipefail"}, b.required, b.checks, b.commands)
	if b.savedValues && !b.uninstalled {
		lines = append(lines, `rm "$values"`)
	}
	return strings.Join(append(lines, ")"), "\n")
}

func addOnce(lines *[]string, line string) {
	if !slices.Contains(*lines, line) {
		*lines = append(*lines, line)
	}
}

// run adds a command that changes something.
func (b *block) run(format string, args ...any) {
	b.commands = append(b.commands, fmt.Sprintf(format, args...))
}

// check adds a command that only reads, as early as it can stand.
func (b *block) check(format string, args ...any) {
	if b.created {
		b.run(format, args...)
	} else {
		addOnce(&b.checks, fmt.Sprintf(format, args...))
	}
}

// requireObjects stops the block unless the objects exist.
func (b *block) requireObjects(objects Objects) {
	get := strings.TrimSuffix(objects.kubectl("get", b.target), " --all")
	b.check(`[ -n "$(%s -o name)" ] || { echo %s >&2; exit 1; }`, get, shellescape.Quote("nothing matches "+string(objects)))
}

// kubectl starts a command in the release's namespace.
func (b *block) kubectl() string { return "kubectl -n " + b.target.Namespace }

func (b *block) helm(verb string) string {
	return fmt.Sprintf("helm -n %s %s %s", b.target.Namespace, verb, b.target.Release)
}

// saveRelease reads the chart's version into $version and the user's values into the file $values.
func (b *block) saveRelease() {
	if !b.savedValues {
		b.checks = append(b.checks,
			fmt.Sprintf(`version=$(%s --max 1 -o json | sed -n 's/.*"chart":"consul-\([^"]*\)".*/\1/p')`, b.helm("history")),
			fmt.Sprintf(`: "${version:?%s is not a release of the Consul chart}"`, b.target.Release),
			"values=$(mktemp)",
			b.helm("get values")+` -o yaml >"$values"`)
	}
	b.savedValues = true
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]+`)

// variable returns the shell variable for a placeholder. The block looks its value up, or else requires it of the user.
func (b *block) variable(kind Placeholder, argument string) string {
	name := strings.Trim(notInVariable.ReplaceAllString(strings.ToUpper(kind.Name+" "+argument), "_"), "_")
	if kind.lookUp != nil {
		b.check(`%s=$(%s get %s)`, name, b.kubectl(), kind.lookUp(argument))
		b.check(`: "${%s:?the cluster has no %s}"`, name, fmt.Sprintf(kind.spelled, argument))
		return name
	}
	if b.inputs == nil {
		b.inputs = map[string]string{}
	}
	b.inputs[name] = "((" + strings.TrimSuffix(kind.Name+":"+argument, ":") + "))"
	addOnce(&b.required, fmt.Sprintf(`: "${%s:?set it to the %s}"`, name, fmt.Sprintf(kind.spelled, argument)))
	return name
}

// interpolate escapes some characters of a text with backslashes, and puts variables in place of its placeholders.
// It returns false if there are none.
func (b *block) interpolate(text, special string) (string, bool) {
	const mark = "\x00" // stands for a variable's dollar sign, which must not be escaped
	marked, _ := ReplacePlaceholders(text, func(kind Placeholder, argument string) (string, error) {
		return mark + "{" + b.variable(kind, argument) + "}", nil
	})
	if marked == text {
		return text, false
	}
	for _, char := range special {
		marked = strings.ReplaceAll(marked, string(char), `\`+string(char))
	}
	return strings.ReplaceAll(marked, mark, "$"), true
}

// word makes text one word of a command.
func (b *block) word(text string) string {
	if interpolated, ok := b.interpolate(text, "\\$`\""); ok {
		return `"` + interpolated + `"`
	}
	return shellescape.Quote(text)
}

// heredoc gives text to a command as its input.
func (b *block) heredoc(text string) string {
	text, interpolated := b.interpolate(strings.TrimSpace(text), "\\$`")
	end := "EOF"
	for strings.Contains(text, end) {
		end += "_"
	}
	if interpolated {
		return "<<" + end + "\n" + text + "\n" + end
	}
	return "<<'" + end + "'\n" + text + "\n" + end
}
