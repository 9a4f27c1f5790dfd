package report

import (
	"encoding/json"
	"io"

	"github.com/consul-repro/consul-repro/framework/internal/result"
)

// JSON writes one run in its stored form, with secrets masked.
func JSON(w io.Writer, r *result.Run) error { return encode(w, r) }

func encode[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(cleaned(value))
}
