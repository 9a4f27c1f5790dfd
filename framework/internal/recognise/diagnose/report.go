package diagnose

import "github.com/consul-repro/consul-repro/framework/internal/shared/result"

// Confidence says how far the input points at one failure.
type Confidence string

// The confidences.
const (
	// Likely needs a strong line, in its context, that is no other failure's strong line.
	Likely Confidence = "likely"
	// Possible is any other match.
	Possible Confidence = "possible"
)

// Report is the answer. Its JSON form is a contract: fields are added, never changed.
// Whatever it quotes from the input is masked and printable.
type Report struct {
	// Matches are in order, best first.
	Matches []Match `json:"matches"`
	// Charts holds the version that was given, or else those in chart labels; ChartsFrom is "flag" or "label".
	Charts     []string `json:"charts,omitempty"`
	ChartsFrom string   `json:"chartsFrom,omitempty"`
	// RuledOut lists the failures whose lines were seen, but which cannot occur on those charts.
	RuledOut []RuledOut `json:"ruledOut,omitempty"`
	// Searched counts the texts that were searched.
	Searched int `json:"searched"`
	// Unread names the first inputs that were skipped or ended early, and MoreUnread counts the others.
	Unread     []Unread `json:"unread,omitempty"`
	MoreUnread int      `json:"moreUnread,omitempty"`
}

// Match is a failure that the input points at.
type Match struct {
	Scenario   string     `json:"scenario"`
	Title      string     `json:"title"`
	Confidence Confidence `json:"confidence"`
	// Rank counts from 1. Matches that the input cannot tell apart have the same.
	Rank     int        `json:"rank"`
	Evidence []Evidence `json:"evidence"`
	// SharedWith lists the other matches that explain some of the same lines.
	SharedWith []string `json:"sharedWith,omitempty"`
	Confirm    string   `json:"confirm,omitempty"`
	Cause      string   `json:"cause"`
	Remedies   []Remedy `json:"remedies,omitempty"`
	Proven     []string `json:"proven,omitempty"`
	Reproduce  string   `json:"reproduce"`
}

// Evidence is a line that matched a signature.
type Evidence struct {
	Source    string `json:"source"`
	Line      int    `json:"line"`
	Text      string `json:"text"`
	Signature string `json:"signature"`
	// Count is how many lines of all inputs matched the signature. It stops at 100.
	Count int `json:"count"`
	// Reported marks a wording that comes from a report or another version, and that no run has reproduced.
	Reported bool `json:"reported,omitempty"`
}

// RuledOut is a failure that the chart version excludes.
type RuledOut struct {
	Scenario string `json:"scenario"`
	// Charts are those on which it can occur.
	Charts string `json:"charts"`
}

// Unread is an input that was not searched to its end.
type Unread struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}

// ExitCode is the code with which the command ends.
func (r *Report) ExitCode() int {
	if len(r.Matches) == 0 {
		return result.ExitClaim
	}
	return result.ExitOK
}
