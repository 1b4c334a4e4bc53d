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
