package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// Problem is one thing wrong with a file.
type Problem struct {
	At      step.Position
	Message string
}

// Problems is everything wrong with a file.
type Problems []Problem

func (ps Problems) Error() string {
	sorted := slices.Clone(ps)
	slices.SortStableFunc(sorted, func(a, b Problem) int {
		return cmp.Or(a.At.Line-b.At.Line, a.At.Column-b.At.Column)
	})
	var lines []string
	for _, p := range slices.Compact(sorted) {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", p.At, p.At.Column, p.Message))
	}
	return strings.Join(lines, "\n")
}

func (ps *Problems) add(at step.Position, format string, args ...any) {
	*ps = append(*ps, Problem{at, fmt.Sprintf(format, args...)})
}

// nearest returns the known word that is most like the given one, or "" if none is much like it.
func nearest(word string, known []string) (best string) {
	score := 0.5
	for _, candidate := range known {
		s := levenshtein.Match(strings.ToLower(word), strings.ToLower(candidate), nil)
		if len(word) > 2 && strings.Contains(candidate, word) {
			s = max(s, 0.8)
		}
		if s > score {
			best, score = candidate, s
		}
	}
	return best
}

// suggest ends a message about an unknown word.
func suggest(word string, known []string) string {
	if best := nearest(word, known); best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	if len(known) == 0 {
		return "there are none"
	}
	return "there are: " + strings.Join(known, ", ")
}
