// Package uservalues reads a user's Helm values and fits them to a lab.
package uservalues

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// maxNodes bounds a file with its aliases expanded. The largest chart's values have under two thousand.
const maxNodes = 100_000

// lineError is a problem at a line of the file. Line 0 stands for the whole file.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return e.message }

// Files is some values files, merged in order as Helm's -f does.
type Files struct {
	Paths  []string
	Values labspec.Values
	// Places gives, for each dotted path, the last place at which it was written.
	Places map[string]Place
}

// Read reads values files. The error names every file that is bad.
func Read(paths []string) (Files, error) {
	files := Files{Paths: paths, Values: labspec.Values{}, Places: map[string]Place{}}
	var problems []error
	for _, path := range paths {
		values, err := loadFile(path, files.Places)
		var at *lineError
		switch {
		case err == nil:
			files.Values = files.Values.Merge(values)
		case !errors.As(err, &at):
			problems = append(problems, err)
		case at.line > 0:
			problems = append(problems, fmt.Errorf("%s:%d: %w", path, at.line, err))
		default:
			problems = append(problems, fmt.Errorf("%s: %w", path, err))
		}
	}
	if len(problems) > 0 {
		return Files{}, errors.Join(problems...)
	}
	return files, nil
}

func loadFile(path string, places map[string]Place) (map[string]any, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	if text, err = stripHeader(text); err != nil {
		return nil, err
	}
	documents, err := parseDocuments(text)
	for _, document := range documents {
		notePlaces(places, path, "", document)
	}
	// Not all JSON is YAML to Helm's parser.
	var values map[string]any
	if json.Unmarshal(text, &values) == nil {
		return values, nil
	}
	if err != nil {
		return nil, err
	}
	// Helm's parser has the last word, so that `yes` and a repeated key mean what they meant in the user's cluster.
	if values, err = loader.LoadValues(bytes.NewReader(text)); err != nil {
		return nil, located(err)
	}
	return values, nil
}

// parseDocuments checks the shape and size of each document before any alias is expanded.
func parseDocuments(text []byte) (documents []*yaml.Node, err error) {
	sizes := map[*yaml.Node]int{}
	total := 0
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, located(err)
		}
		root := document.Content[0]
		if root.Kind != yaml.MappingNode && root.Tag != "!!null" {
			return nil, &lineError{root.Line, "want a map of values, such as `global: ...`"}
		}
		if total += expandedSize(root, sizes); total > maxNodes {
			return nil, &lineError{0, fmt.Sprintf("more than %d values once its aliases are expanded", maxNodes)}
		}
		documents = append(documents, root)
	}
}

// expandedSize counts nodes, and text by the hundred bytes, up to just over maxNodes.
func expandedSize(node *yaml.Node, sizes map[*yaml.Node]int) int {
	if node.Alias != nil {
		node = node.Alias
	}
	if size, ok := sizes[node]; ok {
		return size
	}
	sizes[node] = maxNodes + 1 // what an alias to its own anchor finds
	size := 1 + len(node.Value)/100
	for _, child := range node.Content {
		size = min(size+expandedSize(child, sizes), maxNodes+1)
	}
	sizes[node] = size
	return size
}

var parserError = regexp.MustCompile(`(?s)yaml: (?:line (\d+): )?(.*)`)

func located(err error) error {
	match := parserError.FindStringSubmatch(err.Error())
	if match == nil {
		return &lineError{0, err.Error()}
	}
	line, _ := strconv.Atoi(match[1])
	message := "not valid YAML: " + match[2]
	if strings.Contains(message, "cannot start any token") {
		message += " (a tab in the indentation, or an unquoted @, % or `)"
	}
	return &lineError{line, message}
}
