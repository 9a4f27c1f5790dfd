package signature

// Common holds the messages that several failures have, by the names that a signature's key like takes.
var Common = map[string]Signature{
	"never-registered": {
		Match: `Unable to find registered services`, Strength: Weak, Message: "Unable to find registered services; retrying",
		InSource: []string{"Unable to find registered services"}, Over: `Connect initialization completed`,
	},
	"no-leader": {
		Match: `No cluster leader`, Strength: Weak, Message: "No cluster leader", Over: `New leader elected|cluster leadership acquired`,
	},
	"udp-probes-failed": {
		Match: `Was able to (?:connect to|reach) \S+ .*network may be misconfigured`, Strength: Weak,
		Message: "Was able to connect over TCP but UDP probes failed, network may be misconfigured",
	},
}
