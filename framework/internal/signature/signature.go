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
)

// Signature is one kind of message.
type Signature struct {
	Match    string   `yaml:"match" check:"required,regexp" help:"A regular expression (RE2) for one line."`
	Strength Strength `yaml:"strength" check:"required" enum:"strong,weak" help:"strong if the line has no other common cause, else weak. Only a strong line makes a diagnosis likely."`
	Message  string   `yaml:"message" check:"required" help:"The words that a person would search for. They head the entry in the index."`
	Reported bool     `yaml:"reported" help:"The wording comes from a report or another version. Diagnosis uses it, and no run asserts it."`
	With     string   `yaml:"with" check:"regexp" help:"A strong line counts as weak in a diagnosis unless some line of the input also matches this."`
	Unless   string   `yaml:"unless" check:"regexp" help:"The line is ignored in a diagnosis if some line of the input matches this."`
	InSource []string `yaml:"inSource" help:"For a message of consul-k8s: fixed texts that its source must hold, on every chart where the message is asserted."`
}
