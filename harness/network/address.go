package network

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// anyPort is the port of an Address that names only a host.
const anyPort = -1

const localhost = "localhost"

var hostName = regexp.MustCompile(`^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$`)

// Address is a host, and one of its ports or all of them.
type Address struct {
	host string
	port int
}

// addressOf spells a host in one way, however it was written.
func addressOf(host string, port int) Address {
	if ip, err := netip.ParseAddr(host); err == nil {
		return Address{ip.Unmap().String(), port}
	}
	return Address{strings.TrimSuffix(strings.ToLower(host), "."), port}
}

// ParseAddress reads HOST or HOST:PORT. A port of * is the same as none.
func ParseAddress(text string) (Address, error) {
	if strings.Contains(text, "/") {
		return Address{}, fmt.Errorf("%q is no address: write HOST or HOST:PORT, with no scheme or path", text)
	}
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
		port = "*"
	}
	address := addressOf(host, anyPort)
	if _, err := netip.ParseAddr(host); err != nil && !hostName.MatchString(address.host) {
		return Address{}, fmt.Errorf("%q is no host: write an IP address, or a name in ASCII", host)
	}
	if port != "*" {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return Address{}, fmt.Errorf("%q is no port: write a number from 1 to 65535, or *", port)
		}
		address.port = int(number)
	}
	return address, nil
}

func (a Address) String() string {
	if a.port == anyPort {
		return a.host
	}
	return net.JoinHostPort(a.host, strconv.Itoa(a.port))
}

// covers reports whether the other address is this one, or one of its ports.
func (a Address) covers(other Address) bool {
	return a.sameHost(other) && (a.port == anyPort || a.port == other.port)
}

func (a Address) sameHost(other Address) bool {
	return a.host == other.host || a.isLocalhost() && other.isLocalhost()
}

func (a Address) isLocalhost() bool {
	return a.host == localhost || a.host == "127.0.0.1" || a.host == "::1"
}

// isLoopback is false for a name below localhost, which the system may ask a name server about.
func (a Address) isLoopback() bool {
	ip, _ := netip.ParseAddr(a.host)
	return a.host == localhost || ip.IsLoopback() || ip.IsUnspecified()
}

// dialable keeps a name below localhost from a name server.
func (a Address) dialable() Address {
	if strings.HasSuffix(a.host, "."+localhost) {
		a.host = localhost
	}
	return a
}

// at returns the address by which a loopback address leads to a socket that is bound to bound, if it does.
func (a Address) at(bound Address) (Address, bool) {
	ip, _ := netip.ParseAddr(a.host)
	boundIP, _ := netip.ParseAddr(bound.host)
	switch {
	case a.port != bound.port || !a.isLoopback():
		return a, false
	case ip.IsLoopback():
		// A socket on :: takes IPv4 too.
		return a, ip == boundIP || boundIP.IsUnspecified() && (boundIP.Is6() || ip.Is4())
	case boundIP == netip.IPv4Unspecified():
		return Address{"127.0.0.1", a.port}, true
	case boundIP == netip.IPv6Unspecified():
		return Address{"::1", a.port}, true
	}
	return bound, bound.isLocalhost()
}
