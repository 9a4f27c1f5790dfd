package diagnose

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// statesKept bounds the memory of one expression. At the bound it starts afresh.
const statesKept = 512

// expression is a regular expression that can say quickly whether it matches. Go's regexp slows to a few megabytes a
// second on text that nearly matches, which a log repeats a million times. This runs the same compiled program as a
// deterministic automaton, whose states are made as the text first needs them. Where a match lies is left to regexp.
type expression struct {
	*regexp.Regexp
	tree    *syntax.Regexp
	program *syntax.Prog
	states  map[string]*state
	start   *state
	// others holds the moves on characters beyond ASCII.
	others map[move]*state
}

type move struct {
	from *state
	on   rune
}

// state is where the program can be between two characters.
type state struct {
	at []uint32
	// before stands for the kind of the character before, which decides ^ and \b.
	before rune
	// next holds the moves on ASCII that were needed so far, and end the one at the end of a text.
	next [utf8.RuneSelf]*state
	end  *state
}

// matched is the state after a match.
var matched = &state{}

// edge stands before the first character of a text and after its last.
const edge = -1

func compile(source string) (*expression, error) {
	re, err := regexp.Compile(source)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(tree.Simplify())
	return &expression{Regexp: re, tree: tree, program: program}, err
}

func mustCompile(source string) *expression {
	e, err := compile(source)
	if err != nil {
		panic(err)
	}
	return e
}

// in reports whether the text holds a match.
func (e *expression) in(text []byte) bool {
	if e.start == nil {
		e.start, e.states, e.others = &state{before: edge}, map[string]*state{}, map[move]*state{}
	}
	s := e.start
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b < utf8.RuneSelf && s.next[b] != nil:
			s = s.next[b]
		case len(e.states) >= statesKept:
			e.start = nil
			return e.Match(text)
		case b < utf8.RuneSelf:
			s.next[b] = e.step(s, rune(b))
			s = s.next[b]
		default:
			r, size := utf8.DecodeRune(text[i:])
			s, i = e.stepBeyondASCII(s, r), i+size-1
		}
		if s == matched {
			return true
		}
	}
	if s.end == nil {
		s.end = e.step(s, edge)
	}
	return s.end == matched
}

func (e *expression) stepBeyondASCII(from *state, r rune) *state {
	to := e.others[move{from, r}]
	if to == nil {
		if to = e.step(from, r); len(e.others) < statesKept {
			e.others[move{from, r}] = to
		}
	}
	return to
}

// step returns the state after one more character.
func (e *expression) step(from *state, r rune) *state {
	to := &state{before: ' '}
	if syntax.IsWordChar(r) {
		to.before = 'a'
	} else if r == '\n' {
		to.before = r
	}
	holds := syntax.EmptyOpContext(from.before, r)
	visited := make([]bool, len(e.program.Inst))
	// A match may start anywhere.
	for todo := append([]uint32{uint32(e.program.Start)}, from.at...); len(todo) > 0; todo = todo[1:] {
		if visited[todo[0]] {
			continue
		}
		visited[todo[0]] = true
		switch inst := &e.program.Inst[todo[0]]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				todo = append(todo, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(r) {
				to.at = append(to.at, inst.Out)
			}
		case syntax.InstFail:
		}
	}
	slices.Sort(to.at)
	to.at = slices.Compact(to.at)
	key := fmt.Sprint(to.before, to.at)
	if e.states[key] == nil {
		e.states[key] = to
	}
	return e.states[key]
}
