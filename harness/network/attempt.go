package network

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"pivi/harness/fault"
)

// The kinds of attempt. A lookup is the system's, which a stand-in's name can answer. A query goes to a name server.
const (
	overTCP  = "tcp"
	overUDP  = "udp"
	byLookup = "lookup"
	byQuery  = "dns"
)

// attempt is one try to reach an address.
type attempt struct {
	kind    string
	address Address
	at      time.Time
	// url and stack may be empty.
	url, stack string
	// A Node gives its pid. Of a client of the proxy, only the source of its connection is known.
	pid    int
	source Address
	// who names the process, once the attempt has been stopped.
	who string
}

func (a attempt) isAboutName() bool { return a.kind == byLookup || a.kind == byQuery }

// isOn goes by the host alone for a name, whose port is not known yet.
func (a attempt) isOn(address Address) bool {
	return address.covers(a.address) || a.isAboutName() && address.sameHost(a.address)
}

func (a attempt) String() string {
	switch {
	case a.isAboutName():
		return fmt.Sprintf("%v (a DNS lookup)", a.address)
	case a.kind == overUDP:
		return fmt.Sprintf("%v (UDP)", a.address)
	case a.url != "":
		return fmt.Sprintf("%v (%.300s)", a.address, a.url)
	}
	return a.address.String()
}

// plumbing matches the frames of Node, of the guard, and of Pi with its HTTP client.
var plumbing = regexp.MustCompile(`[ (]node:|<anonymous>\)$|/network/\w+/\w+\.cjs:|/pi-coding-agent/dist/|/node_modules/undici/`)

// frame gives the line of the stack that is most likely the extension's, after a line feed, or nothing.
func (a attempt) frame() (inLibrary string) {
	for line := range strings.SplitSeq(a.stack, "\n") {
		switch {
		case !strings.HasPrefix(line, "    at ") || plumbing.MatchString(line):
		case !strings.Contains(line, "/node_modules/"):
			return "\n" + line
		case inLibrary == "":
			inLibrary = "\n" + line
		}
	}
	return inLibrary
}

// faultsOf has one fault for each address and kind, since a client may try again and again.
func faultsOf(attempts []attempt) (faults []fault.Fault) {
	type target struct {
		kind    string
		address Address
	}
	counts := map[target]int{}
	firsts := slices.DeleteFunc(slices.Clone(attempts), func(each attempt) bool {
		counts[target{each.kind, each.address}]++
		return counts[target{each.kind, each.address}] > 1
	})
	for _, first := range firsts {
		text := "by " + first.who
		if count := counts[target{first.kind, first.address}]; count > 1 {
			text = fmt.Sprintf("%d times, first %s", count, text)
		}
		faults = append(faults, fault.Fault{Source: "stopped an attempt to reach " + first.String(), Text: text + first.frame(), At: first.at})
	}
	return faults
}
