package network

import (
	"fmt"
	"slices"
	"strings"
	"syscall"

	psnet "github.com/shirou/gopsutil/v3/net"

	"pivi/internal/proc/procs"
)

// socket is one that a process of the sandbox holds.
type socket struct {
	kind  string
	bound Address
	// open is false for the end of a TCP connection.
	open bool
	pid  int
}

// reach returns the address by which an attempt meets one of these sockets, if it does.
func reach(sockets []socket, try attempt) (Address, bool) {
	for _, each := range sockets {
		if target, leads := try.address.at(each.bound); leads && each.open && each.kind == try.kind {
			return target, true
		}
	}
	return Address{}, false
}

// lookAtSockets is socketsOf for the whole sandbox.
func (n *Network) lookAtSockets() []socket {
	processes, err := n.config.Sandbox.Programs.List()
	if err != nil {
		n.cannotTell(err)
	}
	return n.socketsOf(processes...)
}

// socketsOf asks the system for those of now, and remembers the servers among them.
func (n *Network) socketsOf(processes ...procs.Process) (sockets []socket) {
	for _, process := range processes {
		connections, err := psnet.ConnectionsPidWithoutUids("inet", int32(process.Pid))
		if err != nil && procs.Alive(process.Pid) {
			n.cannotTell(fmt.Errorf("the sockets of %v cannot be listed: %w", process, err))
		}
		for _, connection := range connections {
			sockets = append(sockets, socketOf(connection, process.Pid))
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, each := range sockets {
		if each.open && !slices.Contains(n.own, each) {
			n.own = append(n.own, each)
		}
	}
	return sockets
}

func socketOf(connection psnet.ConnectionStat, pid int) socket {
	host := connection.Laddr.IP
	// That is how macOS spells every address.
	if host == "*" {
		host = map[uint32]string{syscall.AF_INET: "0.0.0.0", syscall.AF_INET6: "::"}[connection.Family]
	}
	bound := addressOf(host, int(connection.Laddr.Port))
	if connection.Type == syscall.SOCK_DGRAM {
		return socket{kind: overUDP, bound: bound, open: true, pid: pid}
	}
	return socket{kind: overTCP, bound: bound, open: connection.Status == "LISTEN", pid: pid}
}

// ownServer returns the address by which an attempt meets a server of the sandbox's, if it does.
func (n *Network) ownServer(try attempt) (Address, bool) {
	if try.isAboutName() || !try.address.isLoopback() {
		return Address{}, false
	}
	// To list the sandbox's processes is slow, and most such servers are the caller's own.
	if try.pid != 0 {
		if target, own := reach(n.socketsOf(procs.Process{Pid: try.pid}), try); own {
			return target, true
		}
	}
	return reach(n.lookAtSockets(), try)
}

// whoTried names the process of an attempt.
func (n *Network) whoTried(try attempt) string {
	if try.pid != 0 {
		return describe(try.pid)
	}
	for _, each := range n.lookAtSockets() {
		if each.kind == overTCP && each.bound == try.source {
			return describe(each.pid)
		}
	}
	return "a client of the scenario's proxy"
}

func describe(pid int) string {
	return fmt.Sprintf("pid %d: %.200s", pid, strings.Join(strings.Fields(procs.CommandLine(pid)), " "))
}
