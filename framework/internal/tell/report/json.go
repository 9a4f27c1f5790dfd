package report

import (
	"encoding/json"
	"io"

	"github.com/consul-repro/consul-repro/framework/internal/prove/matrix"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// JSON writes one run in its stored form, with secrets masked.
func JSON(w io.Writer, r *result.Run) error { return WriteJSON(w, cleaned(r)) }

// stored adds what a script would otherwise have to work out. Loading a file works it out afresh.
func stored(w io.Writer, r *matrix.Results) error {
	return WriteJSON(w, struct {
		*matrix.Results
		Rates    []*matrix.Rate   `json:"rates"`
		Missing  []matrix.Planned `json:"missing,omitempty"`
		Complete bool             `json:"complete"`
	}{r, r.Rates(), r.Missing(), r.Complete()})
}

// WriteJSON is the json format of every command.
func WriteJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
