package mask

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"
)

// This file masks the secrets that have no shape of their own, and are known by the name that they are given to.

var (
	// secretWords are in lower case. Every name of a secret has one of them.
	secretWords = []string{"pass", "pwd", "secret", "token", "licen", "credential", "key", "jwt", "initial_management"}
	secretName  = regexp.MustCompile(`(?i)pass(?:word|wd|phrase)|(?:^|[_.-])(?:pass|pwd|jwt)$|secret|token|licen[cs]e|credential|` +
		`(?:api|app|access|private|account|master|signing|encryption|gossip|tls|ssh|client)[_-]?key|initial_management`)
	// referenceName is a name that says where a secret is, or how it behaves. In the chart, secretKey is a key of a Secret.
	referenceName = regexp.MustCompile(`^secretKey$|(?i:(?:name|names|namespace|file|path|dir|ref|type|ttl|seconds|policy|role|method|backend|` +
		`accessor(?:_?id)?|pullsecrets|reviews?)$)`)
)

func isSecretName(name string) bool {
	return secretName.MatchString(name) && !referenceName.MatchString(name)
}

var (
	// A value in quotes ends at the same quotes, which may be escaped, and any other at the end of its word.
	assignedValue = `(?:\\"([^\s,:"\\\]}][^"\n]*?)\\"|"([^\s,:"\\\]}](?:[^"\\\n]|\\.)*)"|'([^\s,'"][^'"\n]*)'|([^\s\\"'“”‘’\x60&,;()\[\]{}<>|]+))`
	// Prose has colons too, as in "cannot read the token: timeout". So before one, a name is quoted or starts its line.
	assignment = regexp.MustCompile(`(?m)(?:([\w.-]+)[ \t]*=[ \t]*|([\w.-]+)\\?["'][ \t]*[:=][ \t]*|^[ \t-]*([\w./-]+):[ \t]+)` + assignedValue)
	// noSecret is a value that is too short, a switch, a path, a variable or a placeholder.
	noSecret = regexp.MustCompile(`^(?:.{0,3}|true|false|null|/[a-z].*|\$(?:[{(].*|[A-Z_0-9]+|[a-z_]+)|<.*>|\(\(.*|\[masked\])$`)
)

// hideAssigned masks the values that a text gives to the names of secrets.
func hideAssigned(text string) string {
	var out strings.Builder
	for {
		groups := assignment.FindStringSubmatchIndex(text)
		if groups == nil {
			return out.String() + text
		}
		var spans [][2]int // the name, and then the value
		for i := 2; i < len(groups); i += 2 {
			if groups[i] >= 0 {
				spans = append(spans, [2]int{groups[i], groups[i+1]})
			}
		}
		name, start, end := text[spans[0][0]:spans[0][1]], spans[1][0], spans[1][1]
		out.WriteString(text[:start])
		if isSecretName(name) && !noSecret.MatchString(text[start:end]) {
			out.WriteString(Hidden)
			start = end
		}
		// The value of another name may hold assignments of its own, as retry_join does.
		text = text[start:]
	}
}

// Tree returns a copy of decoded YAML or JSON with its secrets masked, by their keys and by their shapes.
func Tree(value any) any {
	return walk("", value, func(string) {})
}

// walk tells found of each secret that it masks by its key.
func walk(key string, value any, found func(secret string)) any {
	switch value := value.(type) {
	case map[string]any:
		masked := make(map[string]any, len(value))
		for inner, field := range value {
			name := inner
			if variable, ok := value["name"].(string); ok && inner == "value" {
				name = variable // an entry of a container's env
			}
			masked[inner] = walk(name, field, found)
		}
		return masked
	case []any:
		masked := make([]any, len(value))
		for i, item := range value {
			masked[i] = walk(key, item, found)
		}
		return masked
	case nil, bool:
		return value
	}
	text, isText := value.(string)
	switch {
	case isSecretName(key) && (!isText || text != "" && text != "-" && text != "true" && text != "false"):
		found(fmt.Sprint(value))
		return Hidden
	case isText:
		return Text(walkEmbedded(text, found))
	}
	return value
}

// walkEmbedded masks a text that is YAML or JSON itself, as the chart's annotations and extraConfig are.
// It is written anew only if it holds a secret.
func walkEmbedded(text string, found func(secret string)) string {
	var embedded map[string]any
	isJSON := strings.HasPrefix(strings.TrimSpace(text), "{")
	if !isJSON && !strings.Contains(text, "\n") || yaml.Unmarshal([]byte(text), &embedded) != nil {
		return text
	}
	holdsSecret := false
	masked := walk("", embedded, func(secret string) {
		holdsSecret = true
		found(secret)
	})
	if !holdsSecret {
		return text
	}
	marshal := yaml.Marshal
	if isJSON {
		marshal = json.Marshal
	}
	written, _ := marshal(masked) // it was decoded from JSON
	return string(written)
}
