// Package network keeps a sandbox's programs from every server but the scenario's own, and stands in for HTTP
// services. A Node asks before it reaches anything, and other programs are sent to a proxy.
package network

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pivi/harness/fault"
	"pivi/harness/sandbox"
)

// folderName is in the sandbox's root. The preload of every Node knows it too.
const folderName = "network"

// Config is what a Network needs of its world.
type Config struct {
	Sandbox *sandbox.Sandbox
	// Cache is the toolchain's.
	Cache string
	// Open stops nothing. Stand-ins still answer.
	Open bool
	// Note is told of each stopped attempt and each request to a stand-in, on any goroutine.
	Note func(text string)
}

// Network is what one sandbox can reach, and has tried to.
type Network struct {
	config    Config
	questions *questions
	// life ends the proxy's tunnels.
	life context.Context
	end  context.CancelFunc
	// proxied and authority are unset until they are needed.
	proxied   bool
	authority *authority

	mu                sync.Mutex
	services          []*Service
	allowed, expected []Address
	stopped           []attempt
	excused           bool
	// own are the loopback sockets that the sandbox has been seen to hold.
	own []socket
	// troubles are what kept the guard from telling.
	troubles []fault.Fault
}

// New guards all that starts in the sandbox from now on. The caller must Close it.
func New(config Config) (n *Network, err error) {
	n = &Network{config: config}
	folder := config.Sandbox.Join(folderName)
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	if err := installNodePart(config.Cache, folder); err != nil {
		return nil, err
	}
	if n.questions, err = answerQuestions(folder, n.judge, n.cannotTell); err != nil {
		return nil, err
	}
	n.life, n.end = context.WithCancel(context.Background())
	if !config.Open {
		if err := n.startProxy(); err != nil {
			n.Close()
			return nil, err
		}
	}
	return n, nil
}

// Allow lets the sandbox reach an address from now on.
func (n *Network) Allow(address Address) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.allowed = append(n.allowed, address)
}

// Expect fails unless an attempt on the address has been stopped. All attempts on it are then no fault.
func (n *Network) Expect(address Address) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	var seen []string
	for _, each := range n.stopped {
		if each.isOn(address) {
			n.expected = append(n.expected, address)
			return nil
		}
		seen = append(seen, each.address.String())
	}
	slices.Sort(seen)
	return fmt.Errorf("expected a stopped attempt to reach %v\nseen: attempts on %q", address, slices.Compact(seen))
}

// ExcuseAll makes no stopped attempt a fault.
func (n *Network) ExcuseAll() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.excused = true
}

var offlineError = regexp.MustCompile(`fetch failed|ECONNREFUSED|ENOTFOUND|pivi-e2e: stopped`)

// Excuses reports whether an error looks like the result of an attempt that ExcuseAll has excused.
func (n *Network) Excuses(text string) bool {
	line, _, _ := strings.Cut(text, "\n    at ")
	return n.excusesAll() && slices.ContainsFunc(n.Stopped(), func(address Address) bool {
		return offlineError.MatchString(line) || strings.Contains(line, address.host)
	})
}

func (n *Network) excusesAll() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.excused
}

// Stopped returns the address of each attempt that has been stopped.
func (n *Network) Stopped() (addresses []Address) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, each := range n.stopped {
		if _, own := reach(n.own, each); !own {
			addresses = append(addresses, each.address)
		}
	}
	return addresses
}

// Close returns what went wrong, once every process of the sandbox is gone.
func (n *Network) Close() []fault.Fault {
	n.end()
	n.questions.close()
	n.mu.Lock()
	defer n.mu.Unlock()
	faults := slices.Concat(n.troubles, faultsOf(n.unexcused()))
	for _, service := range n.services {
		faults = append(faults, service.faults()...)
	}
	return faults
}

func (n *Network) cannotTell(err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.ContainsFunc(n.troubles, func(known fault.Fault) bool { return known.Text == err.Error() }) {
		n.troubles = append(n.troubles, fault.Fault{Source: fault.CannotTell, Text: err.Error()})
	}
}
