package steps

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pivi/harness/sandbox"
	"pivi/internal/term/screen"
)

const (
	snapshotHeader = "pivi-e2e snapshot 1"
	sandboxMask    = "<sandbox>"
	updateAdvice   = "if the screen is right, run again with --update-snapshots"
)

func init() {
	register(aboutScreen, []definition{{
		`the screen matches the snapshot {string}`, `the screen matches the snapshot "greeting"`,
		"Text and highlights are those in snapshots/NAME.snap, beside the feature.",
		matchesSnapshot,
	}})
}

func matchesSnapshot(s *Scenario, name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the snapshot name %q leads out of the snapshots folder; use a plain name", name)
	}
	path := filepath.Join(s.options.FeatureDir, "snapshots", name+".snap")
	if s.options.UpdateSnapshots {
		return s.onSettledScreen(func() error {
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(s.snapshot()), 0o644))
		})
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s.onSettledScreen(func() error { return fmt.Errorf("the snapshot %s does not exist; %s", path, updateAdvice) })
	} else if err != nil {
		return err
	}
	stored := strings.TrimSpace(strings.NewReplacer("\uFEFF", "", "\r\n", "\n").Replace(string(content)))
	if !strings.HasPrefix(stored, snapshotHeader+"\n") {
		return fmt.Errorf("%s does not start with %q; %s", path, snapshotHeader, updateAdvice)
	}
	return s.onScreen(func() error {
		if seen := strings.TrimSpace(s.snapshot()); seen != stored {
			return fmt.Errorf("the screen is not that of %s; %s\n%s", path, updateAdvice, firstDifference(stored, seen))
		}
		return nil
	})
}

func (s *Scenario) snapshot() string {
	frame := s.display.Screen()
	if s.terminal != nil {
		frame = withStylesAsGroups(withoutFigures(frame))
	}
	columns, rows := frame.Size()
	var text, highlights strings.Builder
	for i, row := range masked(frame, s.world.Sandbox()) {
		fmt.Fprintf(&text, "%3d |%s\n", i+1, strings.TrimRight(cellText(row), " "))
		for _, run := range runsOf(row) {
			if len(run.groups) > 0 {
				fmt.Fprintf(&highlights, "%3d %d-%d %s %q\n", i+1, run.first, run.last, strings.Join(run.groups, "+"), strings.TrimSpace(run.text))
			}
		}
	}
	return fmt.Sprintf("%s\nsize: %d columns by %d rows\n\ntext:\n%s\nhighlights:\n%s", snapshotHeader, columns, rows, &text, &highlights)
}

// masked hides the sandbox's path. Where that wraps or is cut short, it hides the random part.
func masked(frame screen.Frame, box *sandbox.Sandbox) [][]screen.Cell {
	text := box.Mask(cellText(slices.Concat(frame.Rows...)))
	root := box.Mask(box.Root())
	rows := make([][]screen.Cell, len(frame.Rows))
	for i, original := range frame.Rows {
		row := slices.Clone(original)
		for j := range row {
			length := len(row[j].Text)
			row[j].Text = text[:length]
			text = text[length:]
		}
		for j := 0; j < len(row); j++ {
			if length := cellsOfPrefix(row[j:], root); length > 0 && row[j].Text != "" {
				mask := slices.Repeat([]screen.Cell{{Groups: row[j].Groups}}, len(sandboxMask))
				mask[0].Text = sandboxMask
				row = slices.Replace(row, j, j+length, mask...)
			}
		}
		// Padding keeps the columns of a row's last run the same, however long the path was.
		for len(row) < len(original) {
			row = append(row, screen.Cell{Text: " ", Groups: row[len(row)-1].Groups})
		}
		rows[i] = row
	}
	return rows
}
