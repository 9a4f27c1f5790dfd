package diagnose

import "bytes"

// A line is searched in windows of at most this size. They overlap by more than the longest message.
const (
	window  = 8 << 10
	overlap = 1536
)

// recordGap separates the records of a JSON array that was written on one line.
var recordGap = []byte(`},{"`)

// lineSplitter cuts text into pieces: lines, or the parts of one that holds many records or is very long.
type lineSplitter struct {
	// line counts from 1, and overlaps tells that the piece starts with the end of the one before.
	line     int
	overlaps bool

	midLine, midWindow bool
}

// split is a bufio.SplitFunc. A line ends with LF, CRLF or CR.
func (l *lineSplitter) split(data []byte, atEOF bool) (advance int, piece []byte, err error) {
	piece = data[:min(len(data), window)]
	if i := bytes.IndexByte(piece, '\n'); i >= 0 {
		piece, advance = piece[:i], i+1
	}
	if i := bytes.IndexByte(piece, '\r'); i >= 0 {
		// Text that was converted twice ends its lines with CR CR LF.
		rest := bytes.TrimLeft(data[i:min(len(data), i+3)], "\r")
		switch {
		case len(rest) > 0 && rest[0] == '\n':
			advance = min(len(data), i+3) - len(rest) + 1
		case len(rest) == 0 && len(data) < i+3 && !atEOF:
			return 0, nil, nil
		default:
			advance = i + 1
		}
		piece = piece[:i]
	}

	var midLine, midWindow bool
	switch gap := bytes.Index(piece, recordGap); {
	case gap >= 0:
		piece, advance, midLine = piece[:gap+1], gap+2, true
	case advance > 0:
	case len(piece) == window:
		advance, midLine, midWindow = window-overlap, true, true
	case atEOF && len(piece) > 0:
		advance = len(piece)
	default:
		return 0, nil, nil
	}
	if !l.midLine {
		l.line++
	}
	l.overlaps, l.midLine, l.midWindow = l.midWindow, midLine, midWindow
	return advance, piece, nil
}
