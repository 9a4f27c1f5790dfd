package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
)

// wrongTypes reports each key once: on the installed chart or else on the one to come.
func (in *inspection) wrongTypes() {
	var reported []string
	for _, c := range []*chart.Chart{in.Chart, in.To} {
		if c == nil {
			continue
		}
		for _, key := range c.Keys() {
			value, _ := in.files.Values.Get(key)
			wanted := c.TypesOf(key)
			if value == nil || len(wanted) == 0 || slices.Contains(reported, key) || serves(value, wanted) {
				continue
			}
			reported = append(reported, key)
			in.add(Finding{Kind: WrongType, Key: key}, "Chart %s wants %s, and this is %s. %s", c.Name, wanted[0], chart.TypeOf(value), typeAdvice(value, wanted[0]))
		}
	}
}

// serves reports whether a template can use a value as one of some types.
func serves(value any, wanted []chart.Type) bool {
	have := chart.TypeOf(value)
	text, _ := value.(string)
	_, notNumeric := strconv.ParseFloat(text, 64)
	return slices.ContainsFunc(wanted, func(want chart.Type) bool {
		switch want {
		case chart.Switch:
			return have == chart.Boolean || text == "-"
		case chart.Text:
			return have == chart.Text || have == chart.Number || have == chart.Boolean || leavesNothing(value)
		case chart.Number:
			return have == chart.Number || notNumeric == nil || leavesNothing(value)
		default:
			return have == want || leavesNothing(value)
		}
	})
}

// leavesNothing reports an empty text, list or map, each of which a template takes as unset.
func leavesNothing(value any) bool {
	list, isList := value.([]any)
	entries, isMap := value.(map[string]any)
	return value == "" || isList && len(list) == 0 || isMap && len(entries) == 0
}

func typeAdvice(value any, want chart.Type) string {
	text, isText := value.(string)
	switch isSwitch := want == chart.Boolean || want == chart.Switch; {
	case isSwitch && slices.Contains([]string{"false", "no", "off"}, strings.ToLower(text)):
		return "A template takes any text as true, so this turns it on. Remove the quotes."
	case isSwitch && isText:
		return "Write true or false, with no quotes."
	case want == chart.Text:
		return "Put a | after the key, so that the YAML below it is one text."
	case isText && strings.Contains(text, "\n"):
		return "Remove the | after the key."
	}
	return ""
}
