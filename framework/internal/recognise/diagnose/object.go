package diagnose

import "bytes"

const objectName = `([a-z0-9][a-z0-9.-]*)`

// objectFinder holds the ways in which a line can name its object, in the order to try.
type objectFinder []*expression

func newObjectFinder() objectFinder {
	return objectFinder{
		// Events, the logs of Kubernetes itself, and JSON on one line.
		mustCompile(`(?:\b(?i:pods?|pvc|persistentvolumeclaim)/|\b(?i:pod|pvc|object)="?(?:[a-z0-9-]+/)?|Unable to schedule [a-z0-9-]+/|\bName:"|"(?:involvedObject|regarding)":\{[^}]*"name":")` + objectName),
		// A row of "kubectl get pods".
		mustCompile(`(?:^|\s)` + objectName + `\s+\d+/\d+\s+[A-Z]`),
	}
}

// of names the Kubernetes object that a view is about, or returns "" if the input does not say.
func (o objectFinder) of(v *view) string {
	for _, named := range o {
		if !v.objectIsCertain && named.in(v.text) {
			// In "[pod/kube-scheduler] ... pod="default/web"", the last name is the one meant.
			found := named.FindAllSubmatch(v.text, -1)
			return string(found[len(found)-1][1])
		}
	}
	return v.object
}

// objectTracker follows which object the lines of "kubectl describe", or of indented JSON or YAML, belong to.
type objectTracker struct {
	name string
	// margin is the indentation at which a line that is no field ends the object.
	margin int

	// described is the value of a "Name:" on the line before. Volumes have that field too, but no "Namespace:" after it.
	described string
	// In the block that holds the name, fields are indented by fieldIndent; that is 0 until the first is read.
	inBlock     bool
	fieldIndent int
}

func (o *objectTracker) follow(line []byte) {
	text := bytes.TrimLeft(line, " \t")
	if len(text) == 0 {
		return
	}
	text = bytes.TrimPrefix(text, []byte("- "))
	indent := len(line) - len(text)
	key, value := field(text)

	described := o.described
	o.described = ""
	if o.inBlock && o.fieldIndent == 0 {
		o.fieldIndent = indent
	}
	o.inBlock = o.inBlock && indent >= o.fieldIndent

	switch string(key) {
	case "":
		if indent <= o.margin {
			o.name = ""
		}
	case "Name":
		o.described = string(value)
	case "Namespace":
		if described != "" {
			o.name, o.margin = described, indent
		}
	case "metadata", "involvedObject", "regarding":
		o.inBlock, o.fieldIndent = true, 0
	case "name":
		if o.inBlock && indent == o.fieldIndent {
			o.name, o.margin, o.inBlock = string(value), 0, false
		}
	}
}

// field splits `Some Key: value` or `"key": "value",`. It returns no key for any other text.
func field(text []byte) (key, value []byte) {
	for i, b := range text[:min(len(text), 32)] {
		switch {
		case b == ':':
			return bytes.Trim(text[:i], `"`), bytes.Trim(text[i+1:], " \t\",")
		case 'a' <= b && b <= 'z', 'A' <= b && b <= 'Z', b == ' ', b == '-', b == '"':
		default:
			return nil, nil
		}
	}
	return nil, nil
}
