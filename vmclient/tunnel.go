package vmclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"

	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/client"
)

// connectScript has nc connect to the port $1, and hand the socket to the script $2. nc does not carry the data
// itself, because Alpine's build of it keeps running after the server has closed the connection. That build
// also takes descriptors 3 and 4 for itself.
const connectScript = `exec busybox nc 127.0.0.1 "$1" -e sh -c "$2" 7<&0 8>&1`

// relayScript has the socket as its input and output, and the caller on descriptors 7 and 8. It sends one byte to say
// that it is connected, and ends as soon as either side does. busybox's cat would use sendfile, which can hold data back.
const relayScript = `exec 2>/dev/null
printf + >&8
{ dd bs=65536 <&7; kill -TERM -$$; } &
dd bs=65536 >&8
kill -TERM -$$`

// dial connects to a port on the host's own 127.0.0.1, through the engine.
func (h *Host) dial(ctx context.Context, port int) (net.Conn, error) {
	_, streams, err := h.attach(ctx, client.ExecCreateOptions{
		Cmd: []string{"sh", "-c", connectScript, "sh", strconv.Itoa(port), relayScript}, AttachStdin: true,
	})
	if err != nil {
		return nil, fmt.Errorf("reach %s: %w", h.name, err)
	}
	answers, into := io.Pipe()
	go func() {
		var complaint bytes.Buffer
		_, err := stdcopy.StdCopy(into, &complaint, streams.Reader)
		if complaint.Len() > 0 {
			err = errors.New(strings.TrimSpace(complaint.String()))
		}
		into.CloseWithError(err)
	}()
	conn := tunnel{Conn: streams.Conn, answers: answers}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := io.ReadFull(conn, make([]byte, 1)); err != nil {
		_ = conn.Close()
		if errors.Is(err, io.EOF) { // Alpine's nc fails without a word
			err = errors.New("connection refused")
		}
		return nil, fmt.Errorf("reach port %d of %s: %w", port, h.name, cmp.Or(ctx.Err(), err))
	}
	return conn, nil
}

// tunnel writes to the input of relayScript and reads its output.
type tunnel struct {
	net.Conn
	answers *io.PipeReader
}

func (t tunnel) Read(p []byte) (int, error) { return t.answers.Read(p) }

func (t tunnel) Close() error { return errors.Join(t.answers.Close(), t.Conn.Close()) }
