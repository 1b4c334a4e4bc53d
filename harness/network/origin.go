package network

import (
	"fmt"
	"net"
	"strings"
)

// Origin is where an extension looks for a service.
type Origin struct {
	scheme  string
	address Address
}

// ParseOrigin reads a URL that has a scheme, a host and at most a port, which may be *.
func ParseOrigin(text string) (Origin, error) {
	scheme, rest, found := strings.Cut(text, "://")
	scheme = strings.ToLower(scheme)
	rest = strings.TrimSuffix(rest, "/")
	switch {
	case !found || defaultPorts[scheme] == 0:
		return Origin{}, fmt.Errorf("the service's URL %q must start with http:// or https://", text)
	case strings.ContainsAny(rest, "/?#@"):
		return Origin{}, fmt.Errorf("the service's URL %q must have only a host and a port: a path and a query belong in the route", text)
	}
	address, err := ParseAddress(rest)
	if err != nil {
		return Origin{}, fmt.Errorf("the service's URL %q: %w", text, err)
	}
	if _, _, err := net.SplitHostPort(rest); err != nil {
		address.port = defaultPorts[scheme]
	}
	return Origin{scheme, address}, nil
}

// IsSecure reports whether it speaks https.
func (o Origin) IsSecure() bool { return o.scheme == "https" }

// Clash is an error if one connection could be meant for either of two different origins.
func (o Origin) Clash(other Origin) error {
	if o != other && (o.address.covers(other.address) || other.address.covers(o.address)) {
		return fmt.Errorf("the services at %q and %q share an address", other, o)
	}
	return nil
}

func (o Origin) String() string {
	switch o.address.port {
	case anyPort:
		return o.scheme + "://" + net.JoinHostPort(o.address.host, "*")
	case defaultPorts[o.scheme]:
		return o.scheme + "://" + strings.TrimSuffix(net.JoinHostPort(o.address.host, ""), ":")
	}
	return o.scheme + "://" + o.address.String()
}
