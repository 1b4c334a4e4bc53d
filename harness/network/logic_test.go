package network

import (
	"fmt"
	"net"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// These tests open no socket.

func TestParsersNameWhatIsWrong(t *testing.T) {
	address := func(text string) (fmt.Stringer, error) { return ParseAddress(text) }
	origin := func(text string) (fmt.Stringer, error) { return ParseOrigin(text) }
	route := func(text string) (fmt.Stringer, error) { return parseRoute(text) }
	for _, each := range []struct {
		parse            func(string) (fmt.Stringer, error)
		text, want, fail string
	}{
		{address, "API.Example.com.:443", "api.example.com:443", ""},
		{address, "db:*", "db", ""},
		{address, "[::ffff:192.0.2.1]:53", "192.0.2.1:53", ""},
		{address, "2001:DB8:0::1", "2001:db8::1", ""},
		{address, "", "", "is no host"},
		{address, "*", "", "is no host"},
		{address, "bücher.example", "", "in ASCII"},
		{address, "db:0", "", "is no port"},
		{address, "db:65536", "", "is no port"},
		{address, "db:", "", "is no port"},
		{address, "https://db", "", "no scheme or path"},
		{origin, "HTTPS://Example.com:443/", "https://example.com", ""},
		{origin, "http://[::1]", "http://[::1]", ""},
		{origin, "http://example.com:443", "http://example.com:443", ""},
		{origin, "https://example.com:*", "https://example.com:*", ""},
		{origin, "example.com", "", "must start with http"},
		{origin, "wss://example.com", "", "must start with http"},
		{origin, "https://example.com/v1", "", "belong in the route"},
		{origin, "https://me@example.com", "", "only a host"},
		{origin, "https://", "", "is no host"},
		{route, "get /a%20b?z=1&a=2", "GET /a%20b?a=2&z=1", ""},
		{route, "/items", "", "a method and a path"},
		{route, "GET items", "", "a method and a path"},
		{route, "GET /a HTTP/1.1", "", "a method and a path"},
		{route, "GET /100%", "", "invalid URL escape"},
	} {
		got, err := each.parse(each.text)
		if each.fail == "" && (err != nil || got.String() != each.want) || each.fail != "" && !strings.Contains(fmt.Sprint(err), each.fail) {
			t.Errorf("%q gives %v, %v; want %q%s", each.text, got, err, each.want, each.fail)
		}
	}
}

func TestWhatIsParsedPrintsAsItself(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom(strings.Fields(`a B . : :: [ ] 1 80 443 * / ? = & % %2F %20 - é`)), 0, 8)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		if address, err := ParseAddress(text); err == nil {
			if again, err := ParseAddress(address.String()); again != address {
				t.Fatalf("%v comes back as %v, %v", address, again, err)
			}
		}
		if origin, err := ParseOrigin("https://" + text); err == nil {
			if again, err := ParseOrigin(origin.String()); again != origin {
				t.Fatalf("%v comes back as %v, %v", origin, again, err)
			}
		}
		if route, err := parseRoute("GET /" + text); err == nil {
			if target, err := url.ParseRequestURI("/" + text); err != nil || !route.fits("GET", target) {
				t.Fatalf("%v does not fit its own text: %v", route, err)
			}
		}
	})
}

func TestABadAnswerIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"HTTP/1.1 OK":                         "no status line",
		"HTTP/1.1 101 Switching":              "not from 200 to 599",
		"HTTP/2 600":                          "not from 200 to 599",
		"HTTP/1.1 204\n\nbody":                "cannot have a body",
		"HTTP/1.1 200 OK\n{\"a\": 1}":         "must end with an empty line",
		"HTTP/1.1 200 OK\nSome words: a body": "must end with an empty line",
	} {
		if _, err := ParseAnswer("GET /", text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
	answer, err := ParseAnswer("GET /", "HTTP/1.1 302 Found\nlocation: /b")
	if err != nil || answer.status != 302 || answer.header.Get("Location") != "/b" {
		t.Errorf("a response with no body gives %+v, %v", answer, err)
	}
}

func TestOnlyALoopbackAddressMeetsASocketOfTheSandbox(t *testing.T) {
	for _, each := range []struct{ called, bound, want string }{
		{"127.0.0.1", "127.0.0.1", "127.0.0.1"}, {"127.0.0.2", "0.0.0.0", "127.0.0.2"}, {"127.0.0.1", "::", "127.0.0.1"},
		{"localhost", "::1", "::1"}, {"localhost", "0.0.0.0", "127.0.0.1"}, {"0.0.0.0", "::", "::1"},
		{"::1", "127.0.0.1", ""}, {"::1", "0.0.0.0", ""}, {"127.0.0.2", "127.0.0.1", ""}, {"localhost", "192.0.2.1", ""},
		{"192.0.2.1", "0.0.0.0", ""}, {"192.0.2.1", "192.0.2.1", ""}, {"example.com", "::", ""}, {"a.localhost", "::", ""},
		{"localhost.example.com", "127.0.0.1", ""},
	} {
		sockets := []socket{
			{kind: overUDP, bound: addressOf("::", 80), open: true},
			{kind: overTCP, bound: addressOf("::", 80)},
			{kind: overTCP, bound: addressOf("::", 81), open: true},
			{kind: overTCP, bound: addressOf(each.bound, 80), open: true},
		}
		target, met := reach(sockets, attempt{kind: overTCP, address: addressOf(each.called, 80)})
		if met != (each.want != "") || met && target.String() != net.JoinHostPort(each.want, "80") {
			t.Errorf("%s to a socket on %s gives %v, %t", each.called, each.bound, target, met)
		}
	}
}

func TestTheFrameIsTheExtensionsBeforeALibrarys(t *testing.T) {
	const (
		plumbing = "Error\n    at ask (/cache/network/0a/ask.cjs:1:1)\n    at connect (node:net:1:1)\n    at new Promise (<anonymous>)" +
			"\n    at fetch (file:///x/node_modules/@a/pi-coding-agent/dist/bundle/a.js:1:1)"
		library   = "\n    at get (/x/node_modules/client/index.js:1:1)"
		extension = "\n    at execute (/x/index.ts:1:1)"
	)
	for stack, want := range map[string]string{plumbing: "", plumbing + library: library, plumbing + library + extension: extension} {
		if got := (attempt{stack: stack}).frame(); got != want {
			t.Errorf("the frame of %q is %q, want %q", stack, got, want)
		}
	}
}

func TestWhichAttemptsAnAddressCovers(t *testing.T) {
	for _, each := range []struct {
		rule string
		try  attempt
		want bool
	}{
		{"example.com:443", attempt{kind: overTCP, address: addressOf("Example.com.", 443)}, true},
		{"example.com", attempt{kind: overUDP, address: addressOf("example.com", 53)}, true},
		{"example.com:443", attempt{kind: byLookup, address: addressOf("example.com", anyPort)}, true},
		{"localhost:80", attempt{kind: overTCP, address: addressOf("::1", 80)}, true},
		{"example.com:443", attempt{kind: overTCP, address: addressOf("example.com", 80)}, false},
		{"example.com:443", attempt{kind: overTCP, address: addressOf("example.com", anyPort)}, false},
		{"example.com", attempt{kind: overTCP, address: addressOf("api.example.com", 443)}, false},
		{"localhost", attempt{kind: overTCP, address: addressOf("192.0.2.1", 80)}, false},
	} {
		if rule, err := ParseAddress(each.rule); err != nil || each.try.isOn(rule) != each.want {
			t.Errorf("%s on %v: want %t (%v)", each.rule, each.try, each.want, err)
		}
	}
}
