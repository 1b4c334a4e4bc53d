package terminal

import (
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/google/go-cmp/cmp"

	"pivi/internal/term/screen"
)

func TestARowKeepsItsStyles(t *testing.T) {
	const line = "\x1b[1;31ma\x1b[0;4;48;5;200m日\x1b[0mb\x1b[3;7;38;2;1;2;3mcd\x1b[0m"
	terminal := Terminal{emulator: vt.NewEmulator(8, 1)}
	if _, err := terminal.emulator.WriteString(line); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(screen.FromANSI([]string{line}, 8, 1).Rows[0], terminal.row(0)); diff != "" {
		t.Error(diff)
	}
}

func TestOutputThatTheEmulatorAloneGetsWrong(t *testing.T) {
	terminal, device, err := Open(12, 1, func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	defer device.Close()
	// A region larger than the screen scrolls. The star's second byte is the control that ends a string.
	for i, output := range []string{"\x1b[1;30r\x1b[2S", "\x1b]0;✳ title\a", "\x1b]8;;file:///✳/a\x1b\\✳link\x1b]8;;\x1b\\"} {
		if _, err := device.WriteString(output + "\x1b]2;" + mark + "\a"); err != nil {
			t.Fatal(err)
		}
		if err := terminal.AwaitMarks(t.Context(), int64(i+1)); err != nil {
			t.Fatal(err)
		}
	}
	if got := terminal.Frame().Lines()[0]; got != "✳link" {
		t.Errorf("the screen shows %q", got)
	}
}
