package uservalues

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

const (
	chartDefault = "(the chart's default)"
	maxShown     = 80
)

func get(values labspec.Values, path string) any {
	value, _ := values.Get(path)
	return value
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(text)
}

// same compares by JSON form, since each parser has its own types for numbers.
func same(a, b any) bool { return encode(a) == encode(b) }

func empty(value any) bool {
	text := encode(value)
	return text == "null" || text == `""` || text == "[]" || text == "{}"
}

// show gives a value as one short line that is safe to print. Named things in a list appear by their names alone.
func show(value any) string {
	value = mask.Tree(value)
	if list, ok := value.([]any); ok {
		names := make([]any, len(list))
		for i, item := range list {
			names[i] = item
			if named, ok := item.(map[string]any); ok && named["name"] != nil {
				names[i] = named["name"]
			}
		}
		value = names
	}
	text, ok := value.(string)
	if !ok || text == "" {
		text = encode(value)
	}
	text = mask.Text(mask.Printable(text))
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > maxShown {
		return string(line[:maxShown]) + "..."
	}
	return string(line)
}
