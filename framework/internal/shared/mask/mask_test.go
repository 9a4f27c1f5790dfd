package mask

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"
)

const token = "3f1c9a52-7be4-4d08-9c66-0a5de2b7f143"

var (
	gossipKey = base64.StdEncoding.EncodeToString([]byte("\xfb\xf0a gossip key of thirty-two b.."))
	oldKey    = base64.StdEncoding.EncodeToString([]byte("sixteen bytes..."))
)

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestTextHidesSecretsAndNothingAroundThem(t *testing.T) {
	for secret, places := range map[string][]string{
		token: {
			"SecretID:         %", `{"SecretID":"%"}`, `{\"SecretID\":\"%\"}`, "X-Consul-Token: %", "/v1/kv/a?token=%&stale",
			"consul members -token %", "      CONSUL_HTTP_TOKEN:                  %", "Authorization: Bearer %",
			`"agent": "%"`, `default = "%"`, `“master”: “%”`, "&quot;token&quot;:&quot;%&quot;", "my token is %.",
			"- name: CONSUL_HTTP_TOKEN\n  value: %\n", "\"name\": \"ACL_TOKEN\",\n  \"value\": \"%\"", "GET /v1/acl/info/%",
		},
		token[:20]:          {"token=%"},
		inBase64(token):     {"  token: %\n"},
		"hunter2-by-hand":   {"CONSUL_HTTP_TOKEN=% consul", `"initial_management": "%"`, "https://me:%@example.com/", "url?token=%", "password: %"},
		gossipKey:           {"%", "using % now", `["%","%"]`, "% %", "-encrypt=%", "a\n%\nb", `x\n%\n`},
		oldKey:              {`encrypt = "%"`, "key: %"},
		inBase64(gossipKey): {"  key: %\n"},
		"eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJ3ZWIifQ.c2lnbmVk":                             {`"BearerToken":"%"`, "jwt % end"},
		"hvs.CAESIJ0abcdefghijklmnopqrstuv":                                            {"vault login %"},
		"-----BEGIN EC PRIVATE KEY-----\nMHcCAQEE\n-----END EC PRIVATE KEY-----":       {"before\n%\nafter"},
		"-----BEGIN PRIVATE KEY-----\nMIIEvQ":                                          {"cut short: %"},
		inBase64("-----BEGIN EC PRIVATE KEY-----\nMHcCAQEEMHcCAQEEMHcCAQEEMHcCAQEE\n"): {"tls.key: %\n"},
	} {
		for _, place := range places {
			text, want := strings.ReplaceAll(place, "%", secret), strings.ReplaceAll(place, "%", Hidden)
			if have := Text(text); have != want {
				t.Errorf("Text(%q)\nhave %q\nwant %q", text, have, want)
			}
		}
	}
}

func TestTextKeepsWhatIsNoSecret(t *testing.T) {
	for _, text := range []string{
		"Node ID: '" + token + "'",
		"token with AccessorID '00000000-0000-0000-0000-000000000002' lacks permission 'service:write'",
		"pod web namespace default " + token,
		"CONSUL_HTTP_TOKEN_FILE=/consul/login/acl-token",
		"CONSUL_HTTP_TOKEN:  <set to the key 'token' in secret 'consul-bootstrap-acl-token'>",
		`curl -H "X-Consul-Token: $TOKEN" -token="${TOKEN}" http://consul-server:8500/v1/acl/token/self`,
		`Secret "consul-bootstrap-acl-token": not found`,
		"image@sha256:c014bbf14bbd08bbcabe5386ab01aaedc385cd5c43c2024b340e2b5692111ce7",
		"two\n\n  lines\n",
	} {
		if have := Text(text); have != text {
			t.Errorf("Text(%q) = %q", text, have)
		}
	}
}

func TestMaskedJSONIsStillJSON(t *testing.T) {
	encoded, err := json.Marshal([]string{`CONSUL_HTTP_TOKEN="root-token"`, "a\n" + gossipKey + "\nb", `password=abcd"`, `"token":"` + token})
	if err != nil {
		t.Fatal(err)
	}
	if masked := Text(string(encoded)); !json.Valid([]byte(masked)) || strings.Count(masked, Hidden) != 4 {
		t.Errorf("have %s", masked)
	}
}

func TestMaskerHidesKnownSecretsAnywhere(t *testing.T) {
	var m Masker
	m.Add(token[:18])
	m.Add(token + "\n")
	m.Add("short")
	have := m.Text("id=" + token + " data=" + inBase64(token) + " short")
	if want := "id=[masked] data=[masked] short"; have != want {
		t.Errorf("have %q, want %q", have, want)
	}
}

func TestPrintable(t *testing.T) {
	have := Printable("\x1b[1;31mred\x1b[0m\x1b]0;title\a\r\b\x00\u009b\u202e\u200b\u2028 é\tb\n\x1bc")
	if want := "red é\tb\nc"; have != want {
		t.Errorf("have %q, want %q", have, want)
	}
}

func BenchmarkText(b *testing.B) {
	log := strings.Repeat("2023-02-10T16:12:05.910Z [INFO]  agent.server.serf.lan: serf: EventMemberJoin: consul-server-0 10.244.0.7\n"+
		"2023-02-10T16:12:06.001Z [ERROR] agent.anti_entropy: failed to sync remote state: error=\"No cluster leader\"\n", 1000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		Text(log)
	}
}
