package step

import (
	"context"
	"encoding/json"
	"strings"

	"k8s.io/client-go/util/jsonpath"
)

// ObjectCheck is a condition on live objects.
type ObjectCheck struct {
	Of     Objects    `yaml:"of" check:"required" help:"The objects to look at."`
	Expect Expression `yaml:"expect" help:"A CEL condition, in which it is one object. Without one, the objects must only exist."`
	Any    bool       `yaml:"any" help:"One object that meets the condition is enough. The default is all."`
	Show   string     `yaml:"show" help:"A JSONPath, such as {.spec.replicas}, for the part to show as evidence."`
}

// Help implements Kind.
func (*ObjectCheck) Help() string { return "Tests live Kubernetes objects with CEL." }

// Validate reports a malformed JSONPath.
func (o *ObjectCheck) Validate() error { return jsonpath.New("show").Parse(o.Show) }

func (o *ObjectCheck) look(ctx context.Context, in scope) Finding {
	objects, err := o.Of.list(ctx, in)
	if err != nil {
		return unknown(err)
	}
	found := empty(string(o.Of))
	for _, object := range objects {
		holds := true
		if o.Expect != "" {
			if holds, err = o.Expect.holds(object.Object); err != nil {
				return unknown(err)
			}
		}
		name := strings.ToLower(object.GetKind()) + "/" + object.GetName()
		if holds {
			found = passed("status "+name, o.show(object.Object, "exists"+strings.TrimSuffix(", and "+o.Expect.String(), ", and ")))
		} else {
			found = failed(o.Expect.String(), name+": "+o.show(object.Object, "false"))
		}
		if holds == o.Any {
			break
		}
	}
	return found
}

func (o *ObjectCheck) show(object map[string]any, otherwise string) string {
	var text strings.Builder
	path := jsonpath.New("show").AllowMissingKeys(true)
	if o.Show == "" || path.Parse(o.Show) != nil || path.Execute(&text, object) != nil {
		return otherwise
	}
	return text.String()
}

// asJSON gives a value as CEL reads it, and as text.
func asJSON(value any) (decoded any, text string, err error) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	return decoded, string(data), err
}
