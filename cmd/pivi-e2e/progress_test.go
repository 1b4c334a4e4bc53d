package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

func TestProgressIsLiveOnATerminal(t *testing.T) {
	const columns = 70
	const rows = 12
	for noColor, wantColour := range map[string]bool{"": true, "1": false} {
		// The scenario cannot end until the test has seen it running.
		r := newTrial(t, "Scenario: waits "+strings.Repeat("長", 20)+"\nThen the Lua expression \"vim.uv.fs_stat('$TMP/seen') ~= nil\" is true\n")
		r.env = append(r.env, "TERM=xterm", "NO_COLOR="+noColor)
		command := r.command("--timeout", waitLimit.String(), "a.feature")
		command.Stdout = nil
		command.Stderr = nil
		command.SysProcAttr = nil
		terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: columns, Rows: rows})
		r.must(err)
		t.Cleanup(func() { _ = terminal.Close() })

		var raw strings.Builder
		for !strings.Contains(raw.String(), "running: waits") {
			if _, err := io.CopyN(&raw, terminal, 1); err != nil {
				t.Fatalf("no live line: %v\n%q", err, &raw)
			}
		}
		r.must(os.WriteFile(filepath.Join(r.tmp, "seen"), nil, 0o600))
		_, _ = io.Copy(&raw, terminal) // A pseudo-terminal ends with an error.
		r.result(command.Wait(), 0)

		if coloured := regexp.MustCompile(`\x1b\[[\d;]*m`).MatchString(raw.String()); coloured != wantColour {
			t.Errorf("NO_COLOR=%s gave %q", noColor, &raw)
		}
		screen := vt.NewEmulator(columns, rows)
		_, err = screen.WriteString(raw.String())
		r.must(err)
		if left := screen.String(); !strings.HasPrefix(left, "[1/1] pass") || !strings.Contains(left, "\nPASS: 1 scenario") || strings.Contains(left, "done") {
			t.Errorf("the screen was left as\n%s", left)
		}
	}
}
