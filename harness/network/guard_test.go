package network_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"pivi/harness"
	"pivi/test/needs"
)

// clients has, for each of testdata/clients.mjs, what it ends with when it is stopped, and a part of its fault.
var clients = map[string]struct{ end, fault string }{
	"fetch":                     {"ECONNREFUSED", "127.0.0.1:PORT (http://127.0.0.1:PORT/path?q=1): by pid "},
	"fetch by name":             {"ECONNREFUSED", "api.example.localhost:PORT (https://api.example.localhost:PORT/)"},
	"http":                      {"ECONNREFUSED", "localhost:PORT (http://user:xxxxx@localhost:PORT/page)"},
	"https":                     {"ECONNREFUSED", "127.0.0.1:PORT: by"},
	"http2":                     {"ECONNREFUSED", "127.0.0.1:PORT: by"},
	"WebSocket":                 {"error event", "127.0.0.1:PORT (http://127.0.0.1:PORT/)"},
	"net":                       {"ECONNREFUSED", "127.0.0.1:PORT: by"},
	"net with no host":          {"ECONNREFUSED", "localhost:PORT: by"},
	"net over IPv6":             {"ECONNREFUSED", "[::1]:PORT: by"},
	"tls":                       {"ECONNREFUSED", "localhost:PORT: by"},
	"worker":                    {"ECONNREFUSED", "127.0.0.1:PORT: by"},
	"child with no environment": {"ECONNREFUSED", "127.0.0.1:PORT: by"},
	"udp":                       {"ECONNREFUSED", "127.0.0.1:PORT (UDP)"},
	"udp with an offset":        {"ECONNREFUSED", "127.0.0.1:PORT (UDP)"},
	"udp connected":             {"ECONNREFUSED", "127.0.0.1:PORT (UDP)"},
	"dns resolve4":              {"ENOTFOUND", "a.localhost (a DNS lookup)"},
	"dns Resolver":              {"ENOTFOUND", "b.localhost (a DNS lookup)"},
	"dns promises":              {"ENOTFOUND", "c.localhost (a DNS lookup)"},
	"lookup":                    {"ENOTFOUND", "d.localhost (a DNS lookup)"},
	"lookup as a promise":       {"ENOTFOUND", "e.localhost (a DNS lookup)"},
}

// runClients gives each client a server of its own.
func (w world) runClients() (servers map[string]*outsider, ends map[string]string) {
	servers = map[string]*outsider{}
	ports := map[string]int{}
	for name := range clients {
		switch {
		case strings.HasPrefix(name, "udp") || strings.HasPrefix(name, "dns"):
			servers[name] = udpOutsider(w.t)
		case strings.HasSuffix(name, "IPv6"):
			servers[name] = tcpOutsider(w.t, "::1")
		default:
			servers[name] = tcpOutsider(w.t, "127.0.0.1")
		}
		ports[name] = servers[name].port
	}
	encoded, _ := json.Marshal(ports)
	output := w.node(testdata("clients.mjs"), string(encoded))
	if err := json.Unmarshal([]byte(output), &ends); err != nil {
		w.t.Fatal(output)
	}
	return servers, ends
}

func TestEachClientOfNodeIsStoppedBeforeAnythingLeaves(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	servers, ends := w.runClients()
	var faults []string
	for name, want := range clients {
		if ends[name] != want.end {
			t.Errorf("%s ended with %q, want %q", name, ends[name], want.end)
		}
		servers[name].mustHaveSeenNothing()
		faults = append(faults, "stopped an attempt to reach "+strings.ReplaceAll(want.fault, "PORT", fmt.Sprint(servers[name].port)))
	}
	w.expectFaults(faults...)
}

func TestEachClientOfNodeReachesWhatIsAllowed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	for _, host := range []string{"localhost", "api.example.localhost", "a.localhost", "b.localhost", "c.localhost", "d.localhost", "e.localhost"} {
		w.Network().Allow(w.address(host))
	}
	servers, ends := w.runClients()
	for name := range clients {
		reached := servers[name].wasCalled()
		if strings.HasPrefix(name, "lookup") {
			reached = ends[name] == "reached"
		}
		if !reached {
			t.Errorf("%s did not arrive, and ended with %q", name, ends[name])
		}
	}
	w.expectFaults()
}

func TestAnAllowanceOrAnExpectationHoldsForItsPortAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	allowed := tcpOutsider(t, "127.0.0.1")
	expected := tcpOutsider(t, "127.0.0.1")
	other := tcpOutsider(t, "127.0.0.1")
	w.Network().Allow(w.address(allowed.addr.String()))
	const fetchAll = `for (const at of process.argv.slice(1)) console.log(await fetch("http://" + at).then((r) => r.text(), () => "no"))`
	contains(t, w.node("-e", fetchAll, allowed.addr.String(), expected.addr.String(), other.addr.String(), other.addr.String()), "outsider\nno\nno\nno\n")
	w.Must(w.Network().Expect(w.address(expected.addr.String())))
	if w.Network().Expect(w.address(allowed.addr.String())) == nil {
		t.Error("a call that went through counts as stopped")
	}
	expected.mustHaveSeenNothing()
	other.mustHaveSeenNothing()
	w.expectFaults(fmt.Sprintf("%v (http://%[1]v/): 2 times, first by pid", other.addr))
}

func TestTheScenariosOwnServersPass(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	served, err := w.Sandbox().Programs.ServeHTTP(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "served") }))
	w.Must(err)
	contains(t, w.node(testdata("own.mjs"), served), "served"+strings.Repeat(" own", 7))
	contains(t, w.run("curl", "-sS", "http://"+served), "served")
	w.expectFaults()
}

func TestAnotherScenariosServerDoesNotPass(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	theirs, err := newWorld(t, harness.Config{}).Sandbox().Programs.ServeHTTP(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the other scenario's server was called")
	}))
	w.Must(err)
	// The process is gone before it could hear of the refusal.
	w.node("-e", `require("node:http").get("http://" + process.argv[1]); process.exit()`, theirs)
	w.expectFaults(theirs)
}

func TestWaitingForAnOwnServerToComeUpIsNoFault(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	// The test holds the port, and hands it over once the first try has been stopped.
	holder, err := net.Listen("tcp", "127.0.0.1:0")
	w.Must(err)
	defer holder.Close()
	const script = `const net = require("node:net"), { hostname: host, port } = new URL("http://" + process.argv[1]);
		net.connect({ host, port }).on("error", (error) => {
			console.log(error.code);
			process.stdin.once("data", () => net.createServer().listen(port, host, () => console.log("listening")));
			process.stdin.on("end", () => process.exit());
		})`
	node, err := w.Sandbox().Programs.Start([]string{w.Sandbox().Join("bin", "node"), "-e", script, holder.Addr().String()}, os.DevNull)
	w.Must(err)
	lines := bufio.NewScanner(node.Stdout)
	lines.Scan()
	contains(t, lines.Text(), "ECONNREFUSED")
	w.Must(holder.Close())
	_, err = node.Stdin.WriteString("go\n")
	w.Must(err)
	lines.Scan()
	contains(t, lines.Text(), "listening")
	w.Network().LastLook()
	w.Must(node.Stdin.Close())
	w.expectFaults()
}

func TestOtherProgramsAreStoppedByTheProxy(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct {
		argv       []string
		url, fault string
	}{
		"curl":            {[]string{"curl", "-sS"}, "http://%v/a", "%v (http://%[1]v/a): by pid"},
		"curl with https": {[]string{"curl", "-sS"}, "https://%v/a", "%v: by pid"},
		"git":             {[]string{"git", "ls-remote"}, "https://%v/a.git", "%v: by pid"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, harness.Config{})
			server := tcpOutsider(t, "127.0.0.1")
			url := fmt.Sprintf(each.url, server.addr)
			contains(t, w.run("sh", append([]string{"-c", `"$@" || echo failed`, "sh"}, append(each.argv, url)...)...), "failed\n")
			server.mustHaveSeenNothing()
			w.expectFaults(fmt.Sprintf(each.fault, server.addr))
			contains(t, w.End().Network[0].Text, url)
		})
	}
}

func TestAFaultNamesThePlaceInTheExtensionThatSwallowedTheError(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{Extensions: []string{testdata("caller.ts")}})
	server := tcpOutsider(t, "127.0.0.1")
	w.Turn(fmt.Sprintf("/call https://%v/home", server.addr))
	server.mustHaveSeenNothing()
	w.expectFaults(fmt.Sprintf("(https://%v/home): by pid %d: ", server.addr, w.Pis().All()[0].Pid))
	found := w.End().Network[0]
	if !regexp.MustCompile(`\n    at .*callHome .*caller\.ts:\d+`).MatchString(found.Text) || w.Timeline().ActionBefore(found.At).IsZero() {
		t.Errorf("the fault lacks its frame or its time: %q at %v", found, found.At)
	}
}

func TestTheUsersConfigurationKeepsTheNetworkAndStandIns(t *testing.T) {
	needs.Pi(t)
	t.Setenv("PI_CODING_AGENT_DIR", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	w := newWorld(t, harness.Config{UserConfig: true})
	const fetchText = `console.log(await (await fetch(process.argv[1])).text())`
	open := "http://" + tcpOutsider(t, "127.0.0.1").addr.String()
	contains(t, w.node("-e", fetchText, open), "outsider")
	if environment := strings.Join(w.Sandbox().Environ(), "\n"); strings.Contains(environment, "_proxy=") {
		t.Errorf("a proxy is set with no stand-in:\n%s", environment)
	}
	replaced := tcpOutsider(t, "127.0.0.1")
	url := "https://" + replaced.addr.String()
	w.standIn(url, "GET /", "stand-in")
	contains(t, w.node("-e", fetchText, url), "stand-in")
	contains(t, w.run("curl", "-sS", url, open), "stand-inoutsider")
	replaced.mustHaveSeenNothing()
	w.expectFaults()
}

func TestAGuardThatCannotTellFails(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	w.run("sh", "-c", `echo nonsense >> "$PIVI_E2E_SANDBOX/network/questions.log"; rm "$PIVI_E2E_SANDBOX/network/bell"`)
	server := tcpOutsider(t, "127.0.0.1")
	contains(t, w.node("-e", `fetch("http://" + process.argv[1]).catch((error) => console.log(error.cause.message))`, server.addr.String()), "cannot be asked")
	server.mustHaveSeenNothing()
	w.expectFaults("cannot tell: ", server.addr.String())
}
