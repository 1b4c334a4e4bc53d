package keys

import "testing"

// replay's tests show that pi-tui takes each key for the one that was named.
func TestPiGetsTheKittyFormOnlyWhereTraditionalBytesAreAmbiguous(t *testing.T) {
	for name, want := range map[string]string{
		"escape": "\x1b", "A": "A", "+": "+", "shift+a": "A", "Ctrl+C": "\x03", "alt+enter": "\x1b\r", "shift+tab": "\x1b[Z",
		"pageUp": "\x1b[5~", "f1": "\x1b[11~", "ctrl+up": "\x1b[1;5A", "shift+delete": "\x1b[3;2~",
		"shift+enter": "\x1b[13;2u", "ctrl+space": "\x1b[32;5u", "ctrl+alt+a": "\x1b[97;7u", "super++": "\x1b[43;9u",
	} {
		if got, known := FromPi(name); got != want || !known {
			t.Errorf("%s gave %q, %v; want %q", name, got, known, want)
		}
	}
}
