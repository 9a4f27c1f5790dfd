// Package condition evaluates the CEL conditions of scenario files.
package condition

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// ErrNotBoolean is the error of a condition that gives some other value.
var ErrNotBoolean = errors.New("not true or false")

// Variables holds decoded JSON by name. A value may also be Lazy.
type Variables map[string]any

// Lazy makes a variable that is worked out only if a condition reads it.
func Lazy(value func() ([]map[string]any, error)) func() ref.Val {
	return func() ref.Val {
		list, err := value()
		if err != nil {
			return types.WrapErr(err)
		}
		return types.DefaultTypeAdapter.NativeToValue(list)
	}
}

// Language is CEL with a set of variables.
type Language struct {
	variables []string
	env       func() (*cel.Env, error)
	// programs holds each condition that has been compiled, since one may be asked of thousands of objects.
	programs sync.Map
}

// NewLanguage adds to CEL the variables, optional fields, string functions, quantity('50Mi'), which gives a number, and
// hasCondition(it, 'Ready').
func NewLanguage(variables ...string) *Language {
	return &Language{variables: variables, env: sync.OnceValues(func() (*cel.Env, error) {
		options := []cel.EnvOption{
			cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings(),
			cel.Function("quantity", cel.Overload("quantity", []*cel.Type{cel.DynType}, cel.DoubleType, cel.UnaryBinding(quantity))),
			cel.Function("hasCondition", cel.Overload("hasCondition", []*cel.Type{cel.DynType, cel.StringType}, cel.BoolType, cel.BinaryBinding(hasCondition))),
		}
		for _, name := range variables {
			options = append(options, cel.Variable(name, cel.DynType))
		}
		return cel.NewEnv(options...)
	})}
}

func quantity(text ref.Val) ref.Val {
	parsed, err := resource.ParseQuantity(fmt.Sprint(text.Value()))
	if err != nil {
		return types.WrapErr(err)
	}
	return types.Double(parsed.AsApproximateFloat64())
}

func hasCondition(object, name ref.Val) ref.Val {
	fields, _ := object.Value().(map[string]any)
	found, _, _ := unstructured.NestedFieldNoCopy(fields, "status", "conditions")
	conditions, _ := found.([]any)
	return types.Bool(slices.ContainsFunc(conditions, func(entry any) bool {
		condition, _ := entry.(map[string]any)
		return condition["type"] == name.Value() && condition["status"] == "True"
	}))
}

func (l *Language) compile(text string) (cel.Program, error) {
	if program, known := l.programs.Load(text); known {
		return program.(cel.Program), nil
	}
	env, err := l.env()
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(text)
	if issues.Err() != nil {
		return nil, fmt.Errorf("not valid CEL (the variables are `%s`): %s", strings.Join(l.variables, "`, `"), issues.Errors()[0].Message)
	}
	if out := ast.OutputType(); !out.IsExactType(cel.BoolType) && !out.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("the expression gives %s, %w", out, ErrNotBoolean)
	}
	program, err := env.Program(ast, cel.CostLimit(1_000_000))
	if err == nil {
		l.programs.Store(text, program)
	}
	return program, err
}

// Validate reports a malformed condition.
func (l *Language) Validate(text string) error {
	_, err := l.compile(text)
	return err
}

// Holds evaluates a condition. Reading a field that is absent is an error, not false.
func (l *Language) Holds(text string, variables Variables) (bool, error) {
	program, err := l.compile(text)
	if err != nil {
		return false, err
	}
	out, _, err := program.Eval(map[string]any(variables))
	if err != nil {
		return false, err
	}
	answer, ok := out.Value().(bool)
	if !ok {
		return false, fmt.Errorf("gives %v, %w", out.Value(), ErrNotBoolean)
	}
	return answer, nil
}
