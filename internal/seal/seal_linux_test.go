package seal_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/consul-repro/consul-repro/internal/seal"
)

const (
	toArrive = 10 * time.Second
	toVanish = 300 * time.Millisecond
)

// world is a Docker host in small, with forwarding on:
//
//	pod -- box --+-- router -- outside
//	      peer --+
type world struct{ pod, box, peer, router, outside *namespace }

func newWorld(t *testing.T) world {
	t.Helper()
	w := world{newNamespace(t), newNamespace(t), newNamespace(t), newNamespace(t), newNamespace(t)}
	const forward = "echo 1 >/proc/sys/net/ipv4/ip_forward\n"
	link := func(name string, to *namespace) string {
		return fmt.Sprintf("ip link add %[1]s type veth peer name eth0 netns %[2]d; ip link set %[1]s up\n", name, to.tid)
	}
	join := func(address, gateway string) string {
		return fmt.Sprintf("ip addr add %s/24 dev eth0; ip link set eth0 up; ip route add default via %s\n", address, gateway)
	}
	w.router.sh(forward + link("box", w.box) + link("peer", w.peer) + link("out", w.outside) + `
ip link add br0 type bridge; ip link set box master br0; ip link set peer master br0; ip link set br0 up
ip addr add 192.0.2.1/24 dev br0; ip addr add 198.51.100.1/24 dev out; ip route add 10.244.0.0/24 via 192.0.2.2`)
	w.box.sh(forward + join("192.0.2.2", "192.0.2.1"))
	w.peer.sh(join("192.0.2.3", "192.0.2.1"))
	w.outside.sh(join("198.51.100.2", "198.51.100.1"))
	return w
}

// addPod comes after the seal, as it does on a node.
func (w world) addPod() {
	w.box.sh(fmt.Sprintf("ip link add pod type veth peer name eth0 netns %d; ip link set pod up; ip addr add 10.244.0.1/24 dev pod", w.pod.tid))
	w.pod.sh("ip addr add 10.244.0.2/24 dev eth0; ip link set eth0 up; ip route add default via 10.244.0.1")
}

func script(args ...string) *exec.Cmd {
	return exec.Command("sh", append([]string{"-c", seal.Script, "seal"}, args...)...)
}

func busyboxScript(t *testing.T) *exec.Cmd {
	t.Helper()
	busybox, err := exec.LookPath("busybox")
	if err != nil {
		t.Skip("busybox is not installed, so only the tests of vmclient run the seal with it")
	}
	dir := t.TempDir()
	for _, applet := range []string{"ip", "arp", "awk", "wc", "grep"} {
		if err := os.Symlink(busybox, filepath.Join(dir, applet)); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command(busybox, "sh", "-c", seal.Script)
	cmd.Env = []string{"PATH=" + dir}
	return cmd
}

func TestWhatLeaves(t *testing.T) {
	for name, command := range map[string]func(*testing.T) *exec.Cmd{
		"unsealed control": nil,
		"iproute2":         func(*testing.T) *exec.Cmd { return script() },
		"published port":   func(*testing.T) *exec.Cmd { return script("6443", "10.244.0.0/16") },
		"busybox":          busyboxScript,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, leaks, patience := newWorld(t), true, toArrive
			outside, host, resolver := w.outside.inbox("198.51.100.2:53"), w.router.inbox("192.0.2.1:53"), w.box.inbox("127.0.0.11:53")
			if command != nil {
				leaks, patience = false, toVanish
				for range 2 {
					if err := w.box.run(command(t)); err != nil {
						t.Fatal(err)
					}
				}
			}
			w.addPod()
			for _, path := range []struct {
				name string
				from *namespace
				to   net.PacketConn
			}{
				{"to the outside", w.box, outside},
				{"to the engine's host", w.box, host},
				{"to Docker's resolver", w.box, resolver},
				{"from a pod to the outside", w.pod, outside},
				{"from a pod to the engine's host", w.pod, host},
			} {
				if have := path.from.delivers(path.to, patience); have != leaks {
					t.Errorf("a datagram %s arrives: have %v, want %v", path.name, have, leaks)
				}
			}

			w.outside.listen("198.51.100.2:6443")
			// Longer than the 3s after which a neighbour that is only missing gives "no route to host".
			err := w.box.dial("198.51.100.2:6443", 4*time.Second)
			if timeout, ok := errors.AsType[net.Error](err); leaks && err != nil || !leaks && (!ok || !timeout.Timeout()) {
				t.Errorf("a dial to the outside gives %v; want a timeout if sealed, and success if not", err)
			}
			w.peer.listen("192.0.2.3:80")
			if err := w.box.dial("192.0.2.3:80", toArrive); err != nil {
				t.Errorf("a dial within the network: %v", err)
			}
		})
	}
}

func TestOnlyThePublishedPortAnswers(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	if err := w.box.run(script("6443", "10.244.0.0/16")); err != nil {
		t.Fatal(err)
	}
	w.addPod()
	w.box.listen("192.0.2.2:6443")
	w.box.listen("192.0.2.2:10250")
	for name, from := range map[string]*namespace{"outside": w.outside, "router": w.router, "peer": w.peer, "pod": w.pod} {
		if err := from.dial("192.0.2.2:6443", toArrive); err != nil {
			t.Errorf("the published port, from %s: %v", name, err)
		}
	}
	for name, from := range map[string]*namespace{"outside": w.outside, "router": w.router} {
		if from.dial("192.0.2.2:10250", toVanish) == nil {
			t.Errorf("another port answers %s", name)
		}
	}
}

// podman gives a container such a route.
func TestDefaultRouteWithAMetric(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]func(*testing.T) *exec.Cmd{
		"iproute2": func(*testing.T) *exec.Cmd { return script("6443") },
		"busybox":  busyboxScript,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.box.sh("ip route del default; ip route add default via 192.0.2.1 metric 100")
			outside := w.outside.inbox("198.51.100.2:53")
			if !w.box.delivers(outside, toArrive) {
				t.Fatal("the unsealed control does not leak")
			}
			if err := w.box.run(command(t)); err != nil {
				t.Fatal(err)
			}
			if w.box.delivers(outside, toVanish) {
				t.Error("a datagram reaches the outside")
			}
		})
	}
}

func TestIPv6IsRemoved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	if _, err := os.Stat("/proc/sys/net/ipv6"); err != nil {
		t.Skip("this kernel has no IPv6")
	}
	w.router.sh("ip addr add 2001:db8::1/64 dev br0 nodad")
	w.box.sh("ip addr add 2001:db8::2/64 dev eth0 nodad")
	host := w.router.inbox("[2001:db8::1]:53")
	if !w.box.delivers(host, toArrive) {
		t.Fatal("the unsealed control does not leak")
	}
	if err := w.box.run(script()); err != nil {
		t.Fatal(err)
	}
	if w.box.delivers(host, toVanish) {
		t.Error("a datagram reaches the engine's host over IPv6")
	}
}

func TestRefusesWhatItCannotSeal(t *testing.T) {
	t.Parallel()
	for change, want := range map[string]string{
		"ip route del default":                         "no default route",
		"ip route add default via 192.0.2.3 metric 10": "more than one default route",
		"ip link add eth1 up type veth peer name eth2; ip link set eth2 up; ip addr add 203.0.113.2/24 dev eth1": "exactly one network",
	} {
		w := newWorld(t)
		w.box.sh(change)
		if err := w.box.run(script()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("after %q: have %v, want %q", change, err, want)
		}
	}
}
