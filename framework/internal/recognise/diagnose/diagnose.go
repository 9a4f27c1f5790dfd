// Package diagnose searches logs, events and pastes for the signatures of known failures.
//
// Input flows one way and is never held whole: archives and encodings are peeled off (input.go), the text is cut into
// lines (lines.go), each line is read in every form that it may have been meant in (paste.go), and the signatures are
// tallied (tally.go). The tallies are weighed at the end (rank.go), since a later line can change what an earlier proves.
package diagnose

import (
	"fmt"
	"maps"
	"slices"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/signature"
)

// Failure is one entry of the knowledge base.
type Failure struct {
	ID    string
	Title string
	Cause string
	// Confirm is the one command that tells this failure from others with the same lines.
	Confirm    string
	Signatures map[string]signature.Signature
	Remedies   []Remedy
	// Charts are those on which the failure can occur, and Proven those on which a run has shown it.
	Charts labspec.Charts
	Proven []string
	// Reproduce is the command that reproduces the failure.
	Reproduce string
}

// Remedy is something that people try.
type Remedy struct {
	Name  string         `json:"name"`
	Claim result.Outcome `json:"claim"`
	// Why says how it works, or why it does not.
	Why string `json:"why,omitempty"`
	// Commands holds commands or values to copy.
	Commands string `json:"commands,omitempty"`
	// Warning says what data the remedy destroys.
	Warning string `json:"warning,omitempty"`
}

// Diagnosis gathers what the inputs of one case show. It is not safe for concurrent use.
type Diagnosis struct {
	failures []Failure
	tallies  *tallies
	// buffer serves each text in turn, since a dump can hold thousands of small ones.
	buffer []byte

	texts   int
	unread  []Unread
	omitted int
	// runFolder is the last folder in which the result of one of our own runs was met.
	runFolder string
}

// New prepares a search for the failures. It fails on a malformed regular expression.
func New(failures []Failure) (*Diagnosis, error) {
	t := newTallies()
	for i, failure := range failures {
		for _, name := range slices.Sorted(maps.Keys(failure.Signatures)) {
			if failure.Signatures[name].Strength == signature.None {
				continue
			}
			if err := t.add(i, name, failure.Signatures[name]); err != nil {
				return nil, fmt.Errorf("signature %s of %s: %w", name, failure.ID, err)
			}
		}
	}
	t.filter.build()
	return &Diagnosis{failures: failures, tallies: t, buffer: make([]byte, 16*window)}, nil
}
