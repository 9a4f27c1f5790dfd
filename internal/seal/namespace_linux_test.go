package seal_test

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// namespace is a thread in a network namespace of its own. It has no link to the machine's network.
type namespace struct {
	t    *testing.T
	tid  int
	work chan func()
}

func newNamespace(t *testing.T) *namespace {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("network namespaces need root: run `sudo go test ./internal/seal`")
	}
	ns := &namespace{t: t, work: make(chan func())}
	t.Cleanup(func() { close(ns.work) })
	go func() {
		runtime.LockOSThread() // for good, so that the thread is never used again
		for do := range ns.work {
			do()
		}
	}()
	ns.must(func() error {
		ns.tid = syscall.Gettid()
		return syscall.Unshare(syscall.CLONE_NEWNET)
	})
	ns.sh("ip link set lo up")
	return ns
}

func (ns *namespace) do(f func() error) error {
	result := make(chan error)
	ns.work <- func() { result <- f() }
	return <-result
}

func (ns *namespace) must(f func() error) {
	ns.t.Helper()
	if err := ns.do(f); err != nil {
		ns.t.Fatal(err)
	}
}

func (ns *namespace) run(cmd *exec.Cmd) error {
	return ns.do(func() error {
		if out, err := cmd.CombinedOutput(); err != nil {
			return errors.Join(err, errors.New(string(out)))
		}
		return nil
	})
}

func (ns *namespace) sh(script string) {
	ns.t.Helper()
	if err := ns.run(exec.Command("sh", "-exc", script)); err != nil {
		ns.t.Fatalf("set up the namespaces (this needs iproute2): %v", err)
	}
}

func (ns *namespace) listen(address string) {
	ns.t.Helper()
	ns.must(func() error {
		listener, err := net.Listen("tcp", address)
		if err == nil {
			ns.t.Cleanup(func() { _ = listener.Close() })
		}
		return err
	})
}

func (ns *namespace) dial(address string, patience time.Duration) error {
	return ns.do(func() error {
		conn, err := net.DialTimeout("tcp", address, patience)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

func (ns *namespace) inbox(address string) (socket net.PacketConn) {
	ns.t.Helper()
	ns.must(func() (err error) { socket, err = net.ListenPacket("udp", address); return err })
	ns.t.Cleanup(func() { _ = socket.Close() })
	return socket
}

// delivers reports whether one datagram gets from ns to a socket. It needs no reply, so it sees a one-way leak.
func (ns *namespace) delivers(socket net.PacketConn, patience time.Duration) bool {
	_ = ns.do(func() error {
		conn, err := net.Dial("udp", socket.LocalAddr().String())
		if err != nil {
			return err
		}
		_, err = conn.Write([]byte("x"))
		return errors.Join(err, conn.Close())
	})
	_ = socket.SetReadDeadline(time.Now().Add(patience))
	_, _, err := socket.ReadFrom(make([]byte, 1))
	return err == nil
}
