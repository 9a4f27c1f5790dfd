package result

// State is what a kept lab shows.
type State string

// The states.
const (
	StateHealthy State = "healthy"
	StateSymptom State = "symptom"
	StateNeither State = "neither"
)

// Verification is one more look at a kept lab.
type Verification struct {
	Lab      string         `json:"lab"`
	Scenario string         `json:"scenario"`
	Chart    string         `json:"chart"`
	State    State          `json:"state"`
	Checks   []CheckFinding `json:"checks"`
}

// CheckFinding is the answer of one check.
type CheckFinding struct {
	// List is "healthy" or "symptom", and Status "pass", "fail" or "unknown".
	List     string     `json:"list"`
	At       string     `json:"at"`
	Status   string     `json:"status"`
	Detail   string     `json:"detail,omitempty"`
	Evidence []Evidence `json:"evidence,omitempty"`
}
