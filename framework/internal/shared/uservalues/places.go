package uservalues

import (
	"bytes"

	"go.yaml.in/yaml/v3"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Place is where a key was written.
type Place struct {
	File string
	Line int
}

// notePlacesIn reads a valid file again, since Helm's loader keeps no line numbers.
func notePlacesIn(places map[string]Place, file string, text []byte) {
	var document yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); decoder.Decode(&document) == nil; {
		notePlaces(places, file, "", document.Content[0])
	}
}

// notePlaces records the line of each key below a map. As with their values, a later one replaces an earlier one.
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
