package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pivi/harness/neovim"
	"pivi/internal/term/screen"
)

func init() {
	register(aboutScreen, []definition{
		{
			`the screen shows {words}`, `the screen shows "Hello"`,
			"A row of the screen holds the text.",
			screenShows,
		},
		{
			`the screen shows:{words}`, `the screen shows:`,
			"Consecutive rows hold these lines, one each. An empty line stands for any row.",
			screenShows,
		},
		{
			`the screen does not show {words}`, `the screen does not show "Error"`,
			"The text is in no row, nor wrapped over several in a window or in a float that has a border.",
			screenLacks,
		},
		{
			`{sought} is highlighted as {words}`, `"failed" is highlighted as "ErrorMsg"`,
			"Somewhere on the screen, all of the text has that group, or the one that it links to. In Pi's terminal it has that colour of " +
				"the theme, or is bold, dim, italic, underline, reverse or strikethrough.",
			highlightedAs,
		},
	})
}

func screenShows(s *Scenario, text string) error {
	return s.onScreen(func() error {
		if !slices.ContainsFunc(s.world.Timeline().RecentScreens(), func(frame screen.Frame) bool { return rowOf(frame, text) >= 0 }) {
			return mismatch("the screen to show "+show(text), "the screen below")
		}
		return nil
	})
}

func screenLacks(s *Scenario, text string) error {
	return s.onSettledScreen(func() error {
		for _, frame := range s.world.Timeline().RecentScreens() {
			if row := rowOf(frame, text); row >= 0 {
				return mismatch("the screen not to show "+show(text), fmt.Sprintf("row %d is %s", row+1, show(frame.Lines()[row])))
			} else if frame.Reads(text) {
				return mismatch("the screen not to show "+show(text), "it is wrapped over several rows")
			}
		}
		return nil
	})
}

// rowOf finds the first of the consecutive rows that hold the lines of text, or returns -1.
func rowOf(frame screen.Frame, text string) int {
	lines := strings.Split(text, "\n")
	holds := func(row []screen.Cell, line string) bool { return strings.Contains(cellText(row), line) }
	for top := 0; top+len(lines) <= len(frame.Rows); top++ {
		if slices.EqualFunc(frame.Rows[top:top+len(lines)], lines, holds) {
			return top
		}
	}
	return -1
}

func cellText(cells []screen.Cell) string {
	var text strings.Builder
	for _, cell := range cells {
		text.WriteString(cell.Text)
	}
	return text.String()
}

// places returns the cells of each place where the screen shows text.
func places(frame screen.Frame, text string) [][]screen.Cell {
	var found [][]screen.Cell
	for _, row := range frame.Rows {
		for start := range row {
			if length := cellsOfPrefix(row[start:], text); length > 0 {
				found = append(found, row[start:start+length])
			}
		}
	}
	return found
}

// cellsOfPrefix counts the leading cells that spell text, and returns 0 if they spell something else.
func cellsOfPrefix(cells []screen.Cell, text string) int {
	for i, cell := range cells {
		rest, ok := strings.CutPrefix(text, cell.Text)
		if !ok {
			return 0
		}
		if text = rest; text == "" {
			return i + 1
		}
	}
	return 0
}

func highlightedAs(s *Scenario, text, group string) error {
	if s.terminal != nil {
		return styledAs(s, text, group)
	}
	return s.inEditor(func(ctx context.Context, editor *neovim.Editor) error {
		// Neovim tells a UI only the name at the end of a chain of links.
		var target string
		if err := editor.Lua(ctx, `return vim.fn.synIDattr(vim.fn.synIDtrans(vim.fn.hlID(...)), "name")`, &target, group); err != nil {
			return err
		}
		return expectPlace(s.editor.Screen(), text, group, func(cell screen.Cell) bool {
			return !slices.Contains(cell.Groups, group) && !slices.Contains(cell.Groups, target)
		})
	})
}

// expectPlace wants the text to be somewhere that no cell of it lacks the highlight.
func expectPlace(frame screen.Frame, text, highlight string, lacks func(screen.Cell) bool) error {
	var seen []string
	for _, cells := range places(frame, text) {
		if !slices.ContainsFunc(cells, lacks) {
			return nil
		}
		for _, run := range runsOf(cells) {
			seen = append(seen, fmt.Sprintf("%q as %v", run.text, run.groups))
		}
	}
	return mismatch(fmt.Sprintf("%q to be highlighted as %s", text, highlight), cmp.Or(strings.Join(seen, ", "), "that text is not on the screen"))
}

// run is a stretch of cells with the same highlight groups. Columns count from 1.
type run struct {
	first, last int
	text        string
	groups      []string
}

func runsOf(cells []screen.Cell) []run {
	var runs []run
	for i, cell := range cells {
		if i == 0 || !slices.Equal(cell.Groups, cells[i-1].Groups) {
			runs = append(runs, run{first: i + 1, groups: cell.Groups})
		}
		runs[len(runs)-1].last = i + 1
		runs[len(runs)-1].text += cell.Text
	}
	return runs
}
