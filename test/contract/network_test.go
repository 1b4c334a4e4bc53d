package contract

import "testing"

// harness/network/node relies on this. A fetch through the proxy would connect to another port.
func TestFetchHeedsAnInheritedNoProxyAndNetPassesConnectAPair(t *testing.T) {
	p := own(t).start(fixture("direct.ts")...)
	p.prompt("/direct", "steer")
	p.nth(1, "extension_ui_request").has(t, "message", `pairs true,true, no_proxy \*, in a child unset`)
}
