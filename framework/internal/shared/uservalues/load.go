// Package uservalues reads a user's Helm values and fits them to a lab.
package uservalues

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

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
	// Empty holds the paths of the files that set nothing. Helm accepts those, but a failed `helm get values` leaves one too.
	Empty []string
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
		case err == nil && len(values) == 0:
			files.Empty = append(files.Empty, path)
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
	// Helm's own loader, so that `yes` and a repeated key mean what they meant in the user's cluster. It refuses aliases without end.
	values, err := loader.LoadValues(bytes.NewReader(text))
	if err != nil {
		return nil, located(err)
	}
	notePlacesIn(places, path, text)
	return values, nil
}

var parserError = regexp.MustCompile(`(?s)yaml: (?:line (\d+): )?(.*)`)

func located(err error) error {
	match := parserError.FindStringSubmatch(err.Error())
	if strings.Contains(err.Error(), "into Go value of type map") {
		return &lineError{0, "want a map of values, such as `global: ...`"}
	} else if match == nil {
		return &lineError{0, err.Error()}
	}
	line, _ := strconv.Atoi(match[1])
	message := "not valid YAML: " + match[2]
	if strings.Contains(message, "cannot start any token") {
		message += " (a tab in the indentation, or an unquoted @, % or `)"
	}
	return &lineError{line, message}
}
