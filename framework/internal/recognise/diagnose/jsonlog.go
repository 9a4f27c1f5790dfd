package diagnose

import (
	"bytes"

	"github.com/buger/jsonparser"
)

// jsonAsText appends to out the text form of a line that ends in a JSON log record: "logger: message: key="value" ...".
// A signature is written for that order, and JSON keeps none. For any other line it appends nothing.
func jsonAsText(out, line []byte) []byte {
	line = bytes.TrimRight(line, " \t,]")
	if !bytes.HasSuffix(line, []byte("}")) {
		return out
	}
	start := bytes.Index(line, []byte(`{"`))
	if start < 0 {
		return out
	}
	type field struct{ key, value []byte }
	var logger, message []byte
	fields := make([]field, 0, 16)
	err := jsonparser.ObjectEach(line[start:], func(key, value []byte, _ jsonparser.ValueType, _ int) error {
		switch string(key) {
		case "@module", "logger":
			logger = value
		case "@message", "msg", "message", "MESSAGE", "log", "textPayload":
			if message == nil {
				message = value
				break
			}
			fallthrough
		default:
			fields = append(fields, field{key, value})
		}
		return nil
	})
	if err != nil || message == nil {
		return out
	}

	out = clean(out, line[:start])
	if logger != nil {
		out = append(clean(out, logger), ": "...)
	}
	// A container runtime or a log shipper wraps the program's own record in one of its own.
	before := len(out)
	if bytes.HasPrefix(message, []byte(`{\"`)) {
		if inner, err := jsonparser.Unescape(message, nil); err == nil {
			out = jsonAsText(out, bytes.TrimSpace(inner))
		}
	}
	if len(out) == before {
		out = append(clean(out, message), ':')
	}
	for _, f := range fields {
		out = append(clean(append(out, ' '), f.key), `="`...)
		out = append(clean(out, f.value), '"')
	}
	return out
}
