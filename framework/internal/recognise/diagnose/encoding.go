package diagnose

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
)

var errBinary = errors.New("skipped: binary")

// otherArchives are known by their first bytes, so that the user can be told to unpack them.
var otherArchives = map[string]string{"\xfd7zXZ\x00": "xz", "\x28\xb5\x2f\xfd": "zstd", "7z\xbc\xaf\x27\x1c": "7z", "Rar!\x1a\x07": "RAR"}

// asUTF8 returns the text in r, or an error that says why it holds none.
func asUTF8(r *bufio.Reader) (io.Reader, error) {
	head, _ := r.Peek(headLength)
	// A log that was truncated under its writer starts with a hole.
	for hole := len(head) - len(bytes.TrimLeft(head, "\x00")); hole > 3; hole = len(head) - len(bytes.TrimLeft(head, "\x00")) {
		_, _ = r.Discard(hole)
		if head, _ = r.Peek(headLength); len(head) == 0 {
			return nil, errBinary
		}
	}
	for magic, format := range otherArchives {
		if bytes.HasPrefix(head, []byte(magic)) {
			return nil, fmt.Errorf("skipped: %s is not read; unpack it first", format)
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), wideASCII(head, 0):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(r), nil
	case bytes.HasPrefix(head, []byte("\xfe\xff")), wideASCII(head, 1):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(r), nil
	case looksBinary(head):
		return nil, errBinary
	}
	return r, nil
}

// wideASCII reports whether most of head is ASCII in UTF-16, with the low byte of each pair at the given place.
func wideASCII(head []byte, low int) bool {
	ascii := 0
	for i := 0; i+1 < len(head); i += 2 {
		if b := head[i+low]; head[i+1-low] == 0 && '\t' <= b && b <= '~' {
			ascii++
		}
	}
	return ascii*3 > len(head)
}

// looksBinary reports whether head has more control characters than damaged text would. Random bytes have 9 in 100.
// A lone NUL does not count: PowerShell appends UTF-16 to files in UTF-8.
func looksBinary(head []byte) bool {
	odd := 0
	for i, b := range head {
		if b == 0 && i > 0 && head[i-1] == 0 || 0 < b && b < '\a' || '\r' < b && b < ' ' && b != escape {
			odd++
		}
	}
	return odd > 1 && odd*25 > len(head)
}
