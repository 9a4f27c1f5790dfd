package cli

import (
	"errors"
	"io"
	"syscall"
)

// tolerantPipe drops what its reader no longer wants, as under `| head`, so that the exit code is still the command's own.
type tolerantPipe struct{ io.Writer }

func (p tolerantPipe) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		return len(data), nil
	}
	return n, err
}
