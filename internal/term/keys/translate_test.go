package keys

import "testing"

func TestAKeyOfPisIsSpeltInNeovimsNotation(t *testing.T) {
	for name, want := range map[string]string{
		"ctrl+alt+p": "<C-A-p>", "shift+tab": "<S-tab>", "alt+pageUp": "<A-Pageup>", "escape": "<Esc>", "x": "x", "ctrl+<": "<C-lt>", "hyper+x": "",
	} {
		if got, err := NeovimNotation(name); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}
