// Package mask hides tokens, keys, passwords and licences in what leaves the program.
//
// The rule sets of secret scanners do not fit: they look for the long random keys of cloud providers, and Consul's tokens are
// plain UUIDs or words chosen by hand.
package mask

import (
	"regexp"
	"slices"
	"strings"
)

// Hidden stands where a secret stood.
const Hidden = "[masked]"

const (
	// The end may be missing, as in a line that was cut or wrapped.
	uuid = `[0-9a-f]{8}-[0-9a-f]{4}(?:-[0-9a-f]*)*`
	// quotes are those around a name or a value, however they were escaped.
	quotes = `(?:[\\"'“”‘’\x60]|&quot;|\\u0022)`
	// between is what separates a name from its value. In a pod's environment that takes a second field.
	between = `(?:` + quotes + `|[:=\s,\[]|\bvalue\b|\bis\b)+`
	// assigned is a stricter separator, for values that have no shape of their own.
	assigned = quotes + `*[ \t]*[:=][ \t]*` + quotes + `*`
	// literal is such a value, and no variable, placeholder or flag.
	literal = `\w[^\s\\"'“”‘’\x60&,;)\]}]{3,}`
)

// shape is one kind of secret.
type shape struct {
	// A line without any of these words, in lower case, holds none. Looking for them first is many times faster.
	words []string
	// pattern keeps its first group, before the secret, and its second, after it.
	pattern *regexp.Regexp
}

var privateKey = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z)`)

var shapes = []shape{
	// PEM in base64, as in a Secret.
	{[]string{"ls0tls1c"}, regexp.MustCompile(`()LS0tLS1CRUdJTi[A-Za-z0-9+/]{40,}=*`)},
	// A service account's token, and Vault's.
	{[]string{"eyj"}, regexp.MustCompile(`()eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?`)},
	{[]string{"hvs.", "hvb."}, regexp.MustCompile(`()\bhv[sb]\.[\w-]{20,}`)},
	// An ACL token looks like any other UUID, so it is known by the word before it. In a Secret it is in base64.
	{[]string{"token", "secret", "bearer", "management", "master", "replication", "agent_recovery"}, regexp.MustCompile(
		`(?i)((?:token|secret[ _-]?id|bearer|management|master|agent_recovery|replication)` + between + `)(?:` + uuid + `|[a-z0-9]{48}\b=*)`)},
	{[]string{`agent"`, `agent\`, "agent =", "agent=", "agent: ", "agent”", "default"}, regexp.MustCompile(
		`(?i)(\b(?:agent|default)` + assigned + `)` + uuid)},
	{[]string{"/v1/acl/"}, regexp.MustCompile(`(/v1/acl/(?:info|clone|destroy)/)` + uuid)},
	// A token that was chosen by hand can be any word.
	{[]string{"token", "password", "initial_management"}, regexp.MustCompile(
		`(?i)((?:(?:\b(?:CONSUL|VAULT)\w*_TOKEN|X-(?:Consul|Vault)-Token|password|initial_management)` + assigned + `|(?:[?&]|\s--?)token=` + quotes + `*))` + literal)},
	{[]string{"authorization"}, regexp.MustCompile(`(?i)(Authorization` + between + `(?:Bearer|Basic) +)` + literal)},
	{[]string{"@"}, regexp.MustCompile(`(://[^\s:/@"]+:)[^\s/"]+(@)`)},
	// A gossip key of 32 bytes, and a shorter one or one in a Secret after its name.
	{[]string{"= ", `="`, `=\`, "=\n", "='", "=,", "=]", "=)", "=”", "=\r", "=\t", "=`", "=.", "=&"}, regexp.MustCompile(`(?m)(^|[^A-Za-z0-9+/]|\\n)[A-Za-z0-9+/]{43}=([^\w=]|$)`)},
	{[]string{"encrypt", "key"}, regexp.MustCompile(`(?i)((?:encrypt|key)` + between + `)(?:[a-z0-9+/]{22,43}={1,2}|[a-z0-9]{59}=)`)},
}

// Text masks whatever has the shape of a secret, or is assigned to the name of one.
func Text(text string) string {
	text = privateKey.ReplaceAllString(text, Hidden)
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		var entry string
		entry, text = cutEntry(text)
		lower := strings.ToLower(entry) + "\n"
		has := func(word string) bool { return strings.Contains(lower, word) }
		if slices.ContainsFunc(secretWords, has) {
			entry = hideAssigned(entry)
		}
		for _, s := range shapes {
			if slices.ContainsFunc(s.words, has) {
				entry = s.hide(entry)
			}
		}
		out.WriteString(entry)
	}
	return out.String()
}

// cutEntry cuts off a line together with the indented lines that follow it, where its value may stand.
func cutEntry(text string) (entry, rest string) {
	end := 0
	for {
		line := strings.IndexByte(text[end:], '\n')
		if line < 0 {
			return text, ""
		}
		if end += line + 1; end == len(text) || text[end] != ' ' && text[end] != '\t' {
			return text[:end], text[end:]
		}
	}
}

// hide repeats itself, since two secrets in a row can share the character between them.
func (s shape) hide(text string) string {
	for {
		hidden := s.pattern.ReplaceAllString(text, "${1}"+Hidden+"${2}")
		if hidden == text {
			return text
		}
		text = hidden
	}
}
