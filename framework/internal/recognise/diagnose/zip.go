package diagnose

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"
)

// The marks that start the parts of a zip archive.
const (
	zipEntry      = "PK\x03\x04"
	zipDescriptor = "PK\x07\x08"
	zipDirectory  = "PK\x01\x02"
)

type zipHeader struct {
	Mark                    [4]byte
	Version, Flags, Method  uint16
	Modified, CRC           uint32
	Packed, Unpacked        uint32
	NameLength, ExtraLength uint16
}

func (h *zipHeader) encrypted() bool { return h.Flags&1 != 0 }

// trailing reports whether the size and checksum follow the data, in a descriptor.
func (h *zipHeader) trailing() bool { return h.Flags&8 != 0 }

// eachInZip reads a zip archive from its start. archive/zip reads from the end, which a pipe, a member of another
// archive and a truncated download do not allow.
func eachInZip(r *bufio.Reader, visit func(name string, r io.Reader)) error {
	for {
		var header zipHeader
		if err := binary.Read(r, binary.LittleEndian, &header); err != nil {
			return unexpected(err)
		}
		if mark := string(header.Mark[:]); mark == zipDirectory {
			return nil
		} else if mark != zipEntry {
			return zip.ErrFormat
		}
		names := make([]byte, int(header.NameLength)+int(header.ExtraLength))
		if _, err := io.ReadFull(r, names); err != nil {
			return unexpected(err)
		}
		name := string(names[:header.NameLength])
		if err := readZipEntry(r, &header, names[header.NameLength:], func(r io.Reader) {
			// macOS adds a file of attributes for each real one.
			if !strings.HasSuffix(name, "/") && !strings.HasPrefix(name, "__MACOSX/") {
				visit(name, r)
			}
		}); err != nil {
			return fmt.Errorf("%s: %w", name, unexpected(err))
		}
	}
}

func readZipEntry(r *bufio.Reader, header *zipHeader, extra []byte, visit func(io.Reader)) error {
	readable := !header.encrypted() && (header.Method == zip.Store || header.Method == zip.Deflate)
	var packed io.Reader
	switch {
	case !header.trailing():
		packed = io.LimitReader(r, packedSize(header, extra))
	case readable && header.Method == zip.Deflate:
		// Deflate marks its own end, and takes no byte beyond it from a bufio.Reader.
		packed = r
	default:
		packed = &untilDescriptor{r: r}
	}

	sum, content := crc32.NewIEEE(), packed
	if readable {
		if header.Method == zip.Deflate {
			content = flate.NewReader(packed)
		}
		content = io.TeeReader(content, sum)
		visit(content)
	} else {
		visit(failingReader{errors.New("skipped: encrypted, or packed by a method that is not read; unpack it first")})
	}
	if _, err := io.Copy(io.Discard, content); err != nil {
		return err
	}
	if header.trailing() {
		// The descriptor's mark is optional, and its two sizes have 4 or 8 bytes each.
		tail, err := r.Peek(28)
		if err != nil {
			return err
		}
		fields := bytes.TrimPrefix(tail, []byte(zipDescriptor))
		header.CRC = binary.LittleEndian.Uint32(fields)
		length := len(tail) - len(fields) + 12
		if next := string(tail[length : length+4]); next != zipEntry && next != zipDirectory {
			length += 8
		}
		_, _ = r.Discard(length)
	} else if _, err := r.Peek(1); err != nil {
		return err
	}
	if readable && sum.Sum32() != header.CRC {
		return zip.ErrChecksum
	}
	return nil
}

// packedSize looks in the Zip64 field when the size does not fit the header.
func packedSize(header *zipHeader, extra []byte) int64 {
	for header.Packed == math.MaxUint32 && len(extra) >= 20 {
		if binary.LittleEndian.Uint16(extra) == 1 {
			return int64(binary.LittleEndian.Uint64(extra[12:]) & math.MaxInt64)
		}
		extra = extra[min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:]))):]
	}
	return int64(header.Packed)
}

// untilDescriptor reads data of unknown length. It ends at a descriptor that gives the size read so far.
type untilDescriptor struct {
	r    *bufio.Reader
	size uint32
}

func (u *untilDescriptor) Read(p []byte) (int, error) {
	const upToSize = 12
	ahead, err := u.r.Peek(headLength)
	switch {
	case len(ahead) == 0:
		return 0, unexpected(err)
	case len(ahead) < upToSize:
	case string(ahead[:4]) == zipDescriptor && binary.LittleEndian.Uint32(ahead[8:]) == u.size:
		return 0, io.EOF
	default:
		if next := bytes.Index(ahead[1:], []byte(zipDescriptor)); next >= 0 {
			ahead = ahead[:1+next]
		} else {
			// The last bytes may be the start of a mark.
			ahead = ahead[:len(ahead)-3]
		}
	}
	n, _ := u.r.Discard(copy(p, ahead))
	u.size += uint32(n)
	return n, nil
}

type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) { return 0, f.err }

// unexpected turns the end of the input, where more must follow, into an error.
func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
