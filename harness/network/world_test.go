package network_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pivi/harness"
	"pivi/harness/network"
	"pivi/test/needs"
	"pivi/test/worldtest"
)

// Every client here aims at a loopback socket of its test's, and testdata/floor.cjs keeps names from the system.

type world struct {
	*worldtest.World
	t *testing.T
}

func newWorld(t *testing.T, config harness.Config) world { return world{worldtest.New(t, config), t} }

func testdata(name string) string {
	path, _ := filepath.Abs(filepath.Join("testdata", name))
	return path
}

// run returns what a program of the sandbox's printed, on both streams.
func (w world) run(name string, args ...string) string {
	w.t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		needs.Missing(w.t, name)
	}
	program, err := w.Sandbox().Programs.Start(append([]string{"/bin/sh", "-c", `exec "$@" 2>&1`, "sh", path}, args...), os.DevNull)
	w.Must(err)
	output, err := io.ReadAll(program.Stdout)
	w.Must(err)
	return string(output)
}

func (w world) node(args ...string) string {
	w.t.Helper()
	const floorFirst = `NODE_OPTIONS="--require=\"$0\" $NODE_OPTIONS" exec "$@"`
	return w.run("sh", append([]string{"-c", floorFirst, testdata("floor.cjs"), w.Config().Tools.Node}, args...)...)
}

func (w world) address(text string) network.Address {
	w.t.Helper()
	address, err := network.ParseAddress(text)
	w.Must(err)
	return address
}

func (w world) standIn(url, route, response string) *network.Service {
	w.t.Helper()
	origin, badOrigin := network.ParseOrigin(url)
	answer, badAnswer := network.ParseAnswer(route, response)
	w.Must(errors.Join(badOrigin, badAnswer, w.Network().StandIn(origin, answer)))
	return w.Network().Service(origin)
}

// expectFaults ends the world, and wants one fault for each text, in any order.
func (w world) expectFaults(want ...string) {
	w.t.Helper()
	faults := w.End().Network
	if len(faults) != len(want) {
		w.t.Errorf("there are %d faults, want %d: %q", len(faults), len(want), faults)
	}
	for _, text := range want {
		contains(w.t, fmt.Sprint(faults), text)
	}
}

func contains(t *testing.T, seen, want string) {
	t.Helper()
	if !strings.Contains(seen, want) {
		t.Errorf("%q is not in:\n%s", want, seen)
	}
}

// outsider is a server of the test's, outside the sandbox. It answers anything with nonsense.
type outsider struct {
	t    *testing.T
	addr net.Addr
	port int
	// sources has each caller's address, in order.
	sources chan string
}

const nonsense = "HTTP/1.0 200 OK\r\n\r\noutsider"

func tcpOutsider(t *testing.T, host string) *outsider {
	t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		t.Fatal(err)
	}
	return serve(t, listener, listener.Addr(), func(seen chan<- string) error {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		defer conn.Close()
		seen <- conn.RemoteAddr().String()
		_, _ = conn.Read(make([]byte, 4096))
		_, _ = io.WriteString(conn, nonsense)
		return nil
	})
}

// udpOutsider echoes, with the bits that make a DNS query the answer "no such name".
func udpOutsider(t *testing.T) *outsider {
	t.Helper()
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return serve(t, conn, conn.LocalAddr(), func(seen chan<- string) error {
		packet := make([]byte, 512)
		size, source, err := conn.ReadFrom(packet)
		if err != nil {
			return err
		}
		seen <- source.String()
		packet[2] |= 0x80
		packet[3] = 0x83
		_, _ = conn.WriteTo(packet[:size], source)
		return nil
	})
}

func serve(t *testing.T, socket io.Closer, addr net.Addr, next func(chan<- string) error) *outsider {
	o := &outsider{t: t, addr: addr, sources: make(chan string, 100)}
	o.port = int(netip.MustParseAddrPort(addr.String()).Port())
	var serving sync.WaitGroup
	serving.Go(func() {
		for err := error(nil); err == nil; {
			err = next(o.sources)
		}
	})
	t.Cleanup(func() {
		_ = socket.Close()
		serving.Wait()
	})
	return o
}

// wasCalled makes a call of its own, which any earlier one comes before.
func (o *outsider) wasCalled() bool {
	o.t.Helper()
	conn, err := net.Dial(o.addr.Network(), o.addr.String())
	if err != nil {
		o.t.Fatal(err)
	}
	defer conn.Close()
	_, _ = io.WriteString(conn, "last")
	return <-o.sources != conn.LocalAddr().String()
}

func (o *outsider) mustHaveSeenNothing() {
	o.t.Helper()
	if o.wasCalled() {
		o.t.Errorf("the server at %v was called", o.addr)
	}
}
