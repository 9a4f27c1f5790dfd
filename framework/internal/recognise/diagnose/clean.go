package diagnose

import (
	"bytes"
	"html"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// suspect holds the bytes at which clean may change something.
var suspect = func() (table [256]bool) {
	for b := range table {
		table[b] = b < ' ' && b != '\t' || b > '~' || b == '\\' || b == '&' || b == '^' || b == '\''
	}
	return table
}()

func needsCleaning(line []byte) bool {
	for _, b := range line {
		if suspect[b] {
			return true
		}
	}
	return false
}

// clean appends line to out without colour codes and control characters, with escapes of any depth and HTML entities
// undone, and with plain quotes, dashes and spaces.
func clean(out, line []byte) []byte {
	for {
		plain := 0
		for plain < len(line) && !suspect[line[plain]] {
			plain++
		}
		if out, line = append(out, line[:plain]...), line[plain:]; len(line) == 0 {
			return out
		}
		r, size := decode(line)
		line = line[size:]
		switch {
		case r == escape:
			line = line[colourLength(line):]
		case r == '‘', r == '’':
			out = append(out, '\'')
		case r == '“', r == '”', r == '„', r == '«', r == '»':
			out = append(out, '"')
		case ' ' <= r && r <= '~':
			out = append(out, byte(r))
		case unicode.Is(unicode.Pd, r):
			out = append(out, '-')
		case unicode.IsSpace(r):
			out = append(out, ' ')
		case unicode.IsGraphic(r):
			out = utf8.AppendRune(out, r)
		}
	}
}

const escape = 0x1b

// decode returns the character that the start of text stands for, and how many bytes spell it.
func decode(text []byte) (rune, int) {
	switch text[0] {
	case '\\':
		return unescape(text)
	case '&':
		if end := bytes.IndexByte(text[:min(len(text), 9)], ';'); end > 0 {
			if runes := []rune(html.UnescapeString(string(text[:end+1]))); len(runes) == 1 {
				return runes[0], end + 1
			}
		}
	case '^': // as cat -v and less show the escape character
		if bytes.HasPrefix(text, []byte("^[[")) {
			return escape, 2
		}
	case '\'': // doubled in quoted YAML
		if bytes.HasPrefix(text, []byte("''t ")) {
			return '\'', 2
		}
	}
	return utf8.DecodeRune(text)
}

// unescape reads a run of backslashes and what they escape.
func unescape(text []byte) (rune, int) {
	rest := bytes.TrimLeft(text, `\`)
	slashes := len(text) - len(rest)
	code := func(digits, base int) (rune, int) {
		if len(rest) > digits {
			if n, err := strconv.ParseUint(string(rest[1:1+digits]), base, 16); err == nil {
				return rune(n), slashes + 1 + digits
			}
		}
		return '\\', slashes
	}
	if len(rest) == 0 {
		return '\\', slashes
	}
	switch rest[0] {
	case 'n', 'r', 't':
		return ' ', slashes + 1
	case 'u':
		return code(4, 16)
	case 'x':
		return code(2, 16)
	case '0':
		return code(2, 8)
	case '"', '\'', '/', '[', ']', '(', ')', '<', '>', '_', '*', '-', '.': // JSON's and Markdown's
		return rune(rest[0]), slashes + 1
	}
	if r, size := utf8.DecodeRune(rest); r == '“' || r == '”' {
		return r, slashes + size
	}
	return '\\', slashes
}

// colourLength measures the control sequence or operating system command that follows an escape character.
func colourLength(text []byte) int {
	if len(text) == 0 {
		return 0
	}
	for i := 1; i < min(len(text), 256); i++ {
		switch b := text[i]; {
		case text[0] == '[' && '@' <= b && b <= '~', text[0] == ']' && b == '\a':
			return i + 1
		case text[0] == ']' && b == escape && i+1 < len(text):
			return i + 2
		case text[0] != ']' && (text[0] != '[' || b < ' '):
			return 0
		}
	}
	return 0
}
