package step

import (
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"
)

// Expression is a CEL condition over the variable `it`.
type Expression string

var celEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.Variable("it", cel.DynType), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings())
})

func (e Expression) compile() (cel.Program, error) {
	env, err := celEnv()
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(string(e))
	if issues.Err() != nil {
		return nil, fmt.Errorf("not valid CEL (the one variable is `it`): %s", issues.Errors()[0].Message)
	}
	if out := ast.OutputType(); !out.IsExactType(cel.BoolType) && !out.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("the expression gives %s, not true or false", out)
	}
	return env.Program(ast, cel.CostLimit(1_000_000))
}

// Validate reports a malformed expression.
func (e Expression) Validate() error {
	_, err := e.compile()
	return err
}

// holds evaluates the expression over decoded JSON. Reading a field that is absent is an error, not false.
func (e Expression) holds(it any) (bool, error) {
	program, err := e.compile()
	if err != nil {
		return false, err
	}
	out, _, err := program.Eval(map[string]any{"it": it})
	if err != nil {
		return false, fmt.Errorf("%s: %w", e, err)
	}
	answer, ok := out.Value().(bool)
	if !ok {
		return false, fmt.Errorf("%s gives %v, not true or false", e, out.Value())
	}
	return answer, nil
}

// String puts the expression on one line.
func (e Expression) String() string { return strings.Join(strings.Fields(string(e)), " ") }
