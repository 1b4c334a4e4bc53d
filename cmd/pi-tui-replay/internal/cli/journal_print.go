package cli

import (
	"cmp"
	"fmt"
	"strings"

	"pivi/replay"
)

func (c *journalCall) print(lines ...string) error {
	_, err := fmt.Fprintln(c.cmd.OutOrStdout(), replay.Clean(strings.Join(lines, "\n")))
	return err
}

// printFrame prints the last viewport under its heading.
func (c *journalCall) printFrame() error {
	number := len(c.recording.Frames) - 1
	frame := c.recording.Frames[number]
	lines := []string{fmt.Sprintf("--- frame %d: %s (%dx%d) ---", number, frame.Label, frame.Columns, frame.Rows)}
	for _, line := range frame.Viewport(0) {
		if line = replay.Clean(line); strings.Contains(line, "\x1b") && !strings.HasSuffix(line, "\x1b[0m") {
			line += "\x1b[0m"
		}
		lines = append(lines, line)
	}
	return c.print(lines...)
}

func (c *journalCall) status([]string) error {
	state, err := c.journal.Read()
	if err != nil {
		return err
	}
	condition := "reset"
	settings := c.journal.Defaults
	if state.Active {
		condition = "active"
		settings = state.Settings
	}
	return c.print(
		"session: "+c.session,
		"state file: "+c.journal.Path,
		"state: "+condition,
		"generation: "+cmp.Or(state.Generation, "none"),
		fmt.Sprint("revision: ", state.Revision),
		"module: "+cmp.Or(settings.Module, "built-in"),
		fmt.Sprint("columns: ", settings.Columns),
		fmt.Sprint("rows: ", settings.Rows),
		"root: "+settings.Root,
	)
}
