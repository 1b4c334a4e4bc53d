package network

import (
	"fmt"
	"slices"
	"time"
)

// judge returns where an attempt is to go. If that is nowhere, it records the attempt.
func (n *Network) judge(try attempt) (Address, error) {
	try.at = time.Now()
	if target, known := n.byRule(try); known {
		return target, nil
	}
	if target, own := n.ownServer(try); own {
		return target, nil
	}
	try.who = n.whoTried(try)
	n.mu.Lock()
	n.stopped = append(n.stopped, try)
	n.mu.Unlock()
	n.config.Note(fmt.Sprintf("stopped an attempt to reach %v, by %s", try, try.who))
	return Address{}, fmt.Errorf("pivi-e2e: stopped an attempt to reach %v, which is no server of the scenario's", try.address)
}

// byRule knows the harness's own servers, the stand-ins, and what is allowed.
func (n *Network) byRule(try attempt) (Address, bool) {
	served, isLocal := try.address.at(Address{"127.0.0.1", try.address.port})
	if try.kind == overTCP && isLocal && n.config.Sandbox.Programs.Serves(served.port) {
		return served, true
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, service := range n.services {
		if (try.kind == overTCP || try.kind == byLookup) && try.isOn(service.origin.address) {
			return service.listening, true
		}
	}
	if !n.config.Open && !slices.ContainsFunc(n.allowed, try.isOn) {
		return Address{}, false
	}
	if try.kind == byQuery {
		return try.address, true
	}
	return try.address.dialable(), true
}

// LastLook belongs before the sandbox's programs are stopped. It finds a server that came up after the last try at it.
func (n *Network) LastLook() {
	n.mu.Lock()
	open := slices.ContainsFunc(n.unexcused(), func(each attempt) bool { return each.address.isLoopback() })
	n.mu.Unlock()
	if open {
		n.lookAtSockets()
	}
}

// unexcused leaves out what a step expected, and the tries at a server of the sandbox's that was not up at the time.
func (n *Network) unexcused() []attempt {
	return slices.DeleteFunc(slices.Clone(n.stopped), func(each attempt) bool {
		_, own := reach(n.own, each)
		return own || n.excused || slices.ContainsFunc(n.expected, each.isOn)
	})
}
