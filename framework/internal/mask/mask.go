// Package mask hides tokens, gossip keys and private keys in text that leaves the program.
package mask

import (
	"regexp"
	"strings"
	"sync"
)

// Hidden stands where a secret stood.
const Hidden = "[masked]"

const uuid = `[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}`

// Each pattern keeps its first group. An ACL token looks like any other UUID, so it is known by the word before it.
var patterns = []*regexp.Regexp{
	regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z)`),
	regexp.MustCompile(`()LS0tLS1CRUdJTi[A-Za-z0-9+/]{40,}=*`), // PEM in base64, as in a Secret
	regexp.MustCompile(`()eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`),    // a service account's token
	regexp.MustCompile(`(?i)((?:token|secret[ _-]?id|bearer|management|master|agent_recovery|replication|\bagent|\bdefault)[\\"'“”:=\s]{1,12})` + uuid),
	regexp.MustCompile(`()\b[A-Za-z0-9+/]{43}=\B`), // a gossip key of 32 bytes
	regexp.MustCompile(`(?i)((?:encrypt|key)[\\"'“”:=\s]{1,12})[A-Za-z0-9+/]{22,43}={1,2}`),
}

// Text masks whatever has the shape of a secret.
func Text(text string) string {
	for _, pattern := range patterns {
		text = pattern.ReplaceAllString(text, "${1}"+Hidden)
	}
	return text
}

// Masker also masks the secrets that it was told of, wherever they stand. The zero value is ready.
type Masker struct {
	mu    sync.RWMutex
	known map[string]bool
}

// Add registers a secret. One that is too short to tell from ordinary text is ignored.
func (m *Masker) Add(secret string) {
	if secret = strings.TrimSpace(secret); len(secret) < 16 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil {
		m.known = map[string]bool{}
	}
	m.known[secret] = true
}

// Text masks the registered secrets and whatever has the shape of one.
func (m *Masker) Text(text string) string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for secret := range m.known {
		text = strings.ReplaceAll(text, secret, Hidden)
	}
	return Text(text)
}
