package scenario

import (
	"bytes"
	"os"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"
)

// schemaCheck returns what an editor would do with the generated schema.
func schemaCheck(t *testing.T) func(text []byte) error {
	t.Helper()
	data, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("scenario.json", document); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("scenario.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) error {
		var value any
		if err := yaml.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
}

func TestBuiltInFilesFitTheSchema(t *testing.T) {
	catalog, err := LoadPath("../../../../scenarios")
	if err != nil {
		t.Fatal(err)
	}
	check := schemaCheck(t)
	for _, s := range catalog {
		text, err := os.ReadFile(s.At.File)
		if err == nil {
			err = check(text)
		}
		if err != nil {
			t.Errorf("%s: %v", s.At.File, err)
		}
	}
}

func TestTheSchemaAgreesWithTheLoader(t *testing.T) {
	check := schemaCheck(t)
	for name, c := range map[string]struct {
		text  string
		valid bool
	}{
		"as it is":       {small, true},
		"a bare false":   {small + "trigger: [meshApp: {name: a, inject: false}]", true},
		"a quoted false": {small + `trigger: [meshApp: {name: a, inject: "false"}]`, true},
		"a common line":  {small + "  other: {like: no-leader}", true},
		"no such line":   {small + "  other: {like: no-lead}", false},
		"half a line":    {small + "  other: {match: gone}", false},
		"unknown key":    {small + "novel: 1", false},
		"unknown step":   {edited("deletePods", "killPods"), false},
		"missing key":    {edited("title: A title\n", ""), false},
		"wrong word":     {edited("weak", "feeble"), false},
		"wrong time":     {small + "timing: {hold: soon}", false},
	} {
		_, loaded := Parse([]byte(c.text), "s.yaml")
		if fits := check([]byte(c.text)); (fits == nil) != c.valid || (loaded == nil) != c.valid {
			t.Errorf("%s: the schema says %v and the loader %v; want valid to be %t", name, fits, loaded, c.valid)
		}
	}
}
