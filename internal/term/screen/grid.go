package screen

import (
	"slices"
	"sync/atomic"
)

const (
	// mainGrid is the only grid there is without ext_multigrid.
	mainGrid = 1

	// Neovim's own limits for 'columns' and 'lines'.
	maxColumns = 10000
	maxRows    = 1000
)

// Grid follows the screen of a Neovim whose UI is attached with ext_linegrid, and optionally ext_hlstate.
// The zero value is ready. One goroutine may call Apply while any others call Frame.
type Grid struct {
	draft      Frame
	owned      []bool // whether each row of draft may be written to, being shared with nothing
	highlights map[int]highlight
	flushed    atomic.Pointer[Frame]
}

// Frame returns the screen as of the last flush.
func (g *Grid) Frame() Frame {
	if frame := g.flushed.Load(); frame != nil {
		return *frame
	}
	return Frame{}
}

// Apply takes the arguments of one redraw notification, and reports whether they held a flush.
// It passes over events that it does not know or that are malformed.
func (g *Grid) Apply(args []any) (flushed bool) {
	for _, batch := range args {
		event := listOf(batch)
		name := event.text(0)
		if name == "flush" {
			g.flush()
			flushed = true
			continue
		}
		for i := 1; i < len(event); i++ {
			g.applyEvent(name, event.list(i))
		}
	}
	return flushed
}

func (g *Grid) applyEvent(name string, args list) {
	switch name {
	case "mode_change":
		g.draft.Mode = args.text(0)
	case "default_colors_set":
		g.draft.Default = Style{Foreground: colorOf(args.at(0)), Background: colorOf(args.at(1))}
	case "hl_attr_define":
		if g.highlights == nil {
			g.highlights = map[int]highlight{}
		}
		g.highlights[args.number(0)] = highlightOf(args.at(1), args.list(3))
	default:
		if args.number(0) == mainGrid {
			g.applyGridEvent(name, args)
		}
	}
}

func (g *Grid) applyGridEvent(name string, args list) {
	switch name {
	case "grid_resize":
		g.resize(args.number(1), args.number(2))
	case "grid_clear":
		width, _ := g.draft.Size()
		blank := blankRow(width)
		for row := range g.draft.Rows {
			g.draft.Rows[row] = blank
			g.owned[row] = false
		}
	case "grid_cursor_goto":
		if row, col := args.number(1), args.number(2); g.contains(row, col) {
			g.draft.Cursor = Position{row, col}
		}
	case "grid_line":
		g.drawLine(args.number(1), args.number(2), args.list(3))
	case "grid_scroll":
		g.scroll(args.number(1), args.number(2), args.number(3), args.number(4), args.number(5))
	}
}

func (g *Grid) flush() {
	frame := g.draft
	frame.Rows = slices.Clone(frame.Rows)
	clear(g.owned)
	g.flushed.Store(&frame)
}

func (g *Grid) contains(row, col int) bool {
	width, height := g.draft.Size()
	return row >= 0 && row < height && col >= 0 && col < width
}

func (g *Grid) writable(row int) []Cell {
	if !g.owned[row] {
		g.draft.Rows[row] = slices.Clone(g.draft.Rows[row])
		g.owned[row] = true
	}
	return g.draft.Rows[row]
}

func (g *Grid) resize(width, height int) {
	if width < 1 || width > maxColumns || height < 1 || height > maxRows {
		return
	}
	rows := slices.Repeat([][]Cell{blankRow(width)}, height)
	for row := range min(height, len(g.draft.Rows)) {
		rows[row] = blankRow(width)
		copy(rows[row], g.draft.Rows[row])
	}
	g.draft.Rows = rows
	g.owned = make([]bool, height)
	g.draft.Cursor = Position{min(g.draft.Cursor.Row, height-1), min(g.draft.Cursor.Col, width-1)}
}

// drawLine writes runs of [text, highlight, repeat]. A run without a highlight keeps the one before it.
func (g *Grid) drawLine(row, col int, runs list) {
	if !g.contains(row, col) {
		return
	}
	rest := g.writable(row)[col:]
	var current highlight
	for i := range runs {
		run := runs.list(i)
		repeat := 1
		if len(run) > 1 {
			current = g.highlights[run.number(1)]
		}
		if len(run) > 2 {
			repeat = max(0, run.number(2))
		}
		for range min(repeat, len(rest)) {
			rest[0] = Cell{Text: run.text(0), Style: current.style, Groups: current.groups}
			rest = rest[1:]
		}
	}
}

// scroll moves a region up by some rows, or down when negative. Neovim redraws what that uncovers.
func (g *Grid) scroll(top, bottom, left, right, by int) {
	if top >= bottom || left >= right || !g.contains(top, left) || !g.contains(bottom-1, right-1) {
		return
	}
	if height := bottom - top; by <= -height || by >= height {
		return
	}
	width, _ := g.draft.Size()
	move := func(row int) {
		if right-left < width {
			copy(g.writable(row)[left:right], g.draft.Rows[row+by][left:right])
			return
		}
		g.draft.Rows[row] = g.draft.Rows[row+by]
		g.owned[row] = false
		g.owned[row+by] = false
	}
	if by > 0 {
		for row := top; row < bottom-by; row++ {
			move(row)
		}
		return
	}
	for row := bottom - 1; row >= top-by; row-- {
		move(row)
	}
}
