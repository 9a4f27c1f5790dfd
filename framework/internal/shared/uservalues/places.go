package uservalues

import (
	"go.yaml.in/yaml/v3"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Place is where a key was written.
type Place struct {
	File string
	Line int
}

// notePlaces records the line of each key below a map. As with their values, a later one replaces an earlier one.
// The size of the tree has been checked, so aliases can be followed.
func notePlaces(places map[string]Place, file, prefix string, node *yaml.Node) {
	if node.Alias != nil {
		node = node.Alias
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		switch {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			for _, merged := range value.Content {
				notePlaces(places, file, prefix, merged)
			}
		case key.Tag == "!!merge":
			notePlaces(places, file, prefix, value)
		default:
			path := prefix + labspec.EscapeKey(key.Value)
			places[path] = Place{file, key.Line}
			notePlaces(places, file, path+".", value)
		}
	}
}
