// Package signature describes the messages by which a failure is known. Runs assert them and diagnosis searches for them.
package signature

// Strength says how much a matching line proves.
type Strength string

// The strengths.
const (
	// Strong lines have no other common cause.
	Strong Strength = "strong"
	// Weak lines are shared with other failures or with a normal start.
	Weak Strength = "weak"
	// None marks a line that only a check uses, such as a sign of health. Diagnosis and pages leave it out.
	None Strength = "none"
)

// Signature is one kind of message.
type Signature struct {
	Like     string   `yaml:"like" enum:"call-closed,call-refused,never-registered,no-leader,udp-probes-failed" help:"A message that several failures have. It supplies every key that is not given here, the required ones too."`
	Match    string   `yaml:"match" check:"required,regexp" help:"A regular expression (RE2) for one line."`
	Strength Strength `yaml:"strength" check:"required" enum:"strong,weak,none" help:"strong if the line has no other common cause, else weak. Only a strong line makes a diagnosis likely. none is for a line that only a check uses, and that is no sign of this failure."`
	Message  string   `yaml:"message" check:"required" help:"The words that a person would search for. They head the entry in the index."`
	Reported bool     `yaml:"reported" help:"The wording comes from a report or another version. Diagnosis uses it, and no run asserts it."`
	With     string   `yaml:"with" check:"regexp" help:"Context that a diagnosis needs. If no line of the input matches this, a strong line counts as weak and a weak one is ignored."`
	Doubt    string   `yaml:"doubt" check:"regexp" help:"A sign of another cause, or of recovery. If some line of the input matches this, a strong line counts as weak and a weak one is ignored."`
	Repeats  int      `yaml:"repeats" help:"For a line that a healthy start logs briefly. Seen fewer times than this, a strong line counts as weak and a weak one is ignored."`
	About    string   `yaml:"about" check:"regexp" help:"For a message that Kubernetes gives about any object: the names of those that count. The chart's own pods go by consul-COMPONENT. Such a message alone is never likely: it needs with, or a second signature."`
	Unless   string   `yaml:"unless" check:"regexp" help:"The line is ignored in a diagnosis if some line of the input matches this."`
	Over     string   `yaml:"over" check:"regexp" help:"A line that shows the trouble to have ended. What the same log said before it is past."`
	From     string   `yaml:"from" check:"regexp" help:"The components whose logs count, where the input shows which pod logged a line: a value of the chart's label component, mesh for a pod with a proxy, or other. The default is all but other."`
	InSource []string `yaml:"inSource" help:"For a message of consul-k8s: fixed texts that its source must hold, on every chart where the message is asserted."`
}
