package chart

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"
)

const maxDownload = 64 << 20

// patience is how long a server may be silent. A slow download goes on for as long as bytes arrive.
var patience = 8 * time.Second

// download fetches an address. Even on failure it reports whether the server answered.
func download(ctx context.Context, address *url.URL) (data []byte, answered bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := fmt.Errorf("no answer in %s", patience)
	watchdog := time.AfterFunc(patience, func() { cancel(silence) })
	defer watchdog.Stop()

	var heard atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotFirstResponseByte: func() { heard.Store(true) }})
	data, err = get(traced, address, func() { watchdog.Reset(patience) })
	var wrapped *url.Error
	switch {
	case err != nil && ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.As(err, &wrapped):
		err = wrapped.Err // the caller names the address
	}
	return data, heard.Load(), err
}

func get(ctx context.Context, address *url.URL, alive func()) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	data, err := io.ReadAll(io.LimitReader(watched{response.Body, alive}, maxDownload+1))
	if len(data) > maxDownload {
		return nil, fmt.Errorf("larger than %d MiB", maxDownload>>20)
	}
	return data, err
}

// watched calls alive before each read.
type watched struct {
	io.Reader
	alive func()
}

func (w watched) Read(p []byte) (int, error) {
	w.alive()
	return w.Reader.Read(p)
}
