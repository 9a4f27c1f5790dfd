package diagnose

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// need is a condition on fixed words that every match of a regular expression meets. The zero value is always met.
type need struct {
	word     int // counted from 1
	all, any []need
}

func (n *need) always() bool { return n.word == 0 && n.all == nil && n.any == nil }

func (n *need) met(seen []bool) bool {
	if n.word != 0 {
		return seen[n.word]
	}
	for i := range n.any {
		if n.any[i].met(seen) {
			return true
		}
	}
	for i := range n.all {
		if !n.all[i].met(seen) {
			return false
		}
	}
	return n.any == nil
}

// needOf derives the condition from a parsed expression. It numbers each word, in lower case, through number.
func needOf(re *syntax.Regexp, number func(word string) int) need {
	switch re.Op {
	case syntax.OpLiteral:
		var all []need
		// The search folds the case of ASCII alone, so other letters only separate words.
		for word := range strings.FieldsFuncSeq(string(re.Rune), func(r rune) bool { return r >= utf8.RuneSelf }) {
			if len(word) > 1 {
				all = append(all, need{word: number(strings.ToLower(word))})
			}
		}
		return allOf(all)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpRepeat && re.Min == 0 {
			return need{}
		}
		return needOf(re.Sub[0], number)
	case syntax.OpConcat, syntax.OpAlternate:
		var parts []need
		for _, sub := range re.Sub {
			if part := needOf(sub, number); !part.always() {
				parts = append(parts, part)
			}
		}
		if re.Op == syntax.OpConcat {
			return allOf(parts)
		}
		if len(parts) == len(re.Sub) {
			return need{any: parts}
		}
	}
	return need{}
}

func allOf(parts []need) need {
	if len(parts) == 1 {
		return parts[0]
	}
	return need{all: parts}
}

// triggers returns words of which a text that meets the condition holds at least one, as long ones as can be had.
func (n *need) triggers(words []string) (numbers []int, shortest int) {
	if n.word != 0 {
		return []int{n.word}, len(words[n.word])
	}
	for i := range n.all {
		if some, length := n.all[i].triggers(words); length > shortest {
			numbers, shortest = some, length
		}
	}
	for i := range n.any {
		some, length := n.any[i].triggers(words)
		if numbers = slices.Concat(numbers, some); i == 0 || length < shortest {
			shortest = length
		}
	}
	return numbers, shortest
}
