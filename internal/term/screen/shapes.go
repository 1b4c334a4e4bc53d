package screen

import "unicode/utf8"

// shape draws a character at a cell's top left corner. One that repeats is drawn once for a whole run.
type shape func(c *canvas, style Style, x, y, width int)

// shapeOf finds the characters that must touch their neighbours, which a font's glyphs seldom do.
func shapeOf(text string) (draw shape, repeats bool) {
	r, size := utf8.DecodeRuneInString(text)
	if size != len(text) || r < '─' || r > '▟' {
		return nil, false
	}
	if found, ok := lines[r]; ok {
		return found.draw, r == '─' || r == '━' || r == '═'
	}
	if found, ok := corners[r]; ok {
		return found.draw, false
	}
	if found, ok := blockOf(r); ok {
		return found.draw, found.left == 0 && found.right == 8
	}
	return nil, false
}

// arms are the lines from a cell's middle to its edges: 0 for none, then light, heavy and double.
type arms struct{ left, right, up, down int }

const double = 3

var lines = map[rune]arms{
	'─': {1, 1, 0, 0}, '━': {2, 2, 0, 0}, '│': {0, 0, 1, 1}, '┃': {0, 0, 2, 2}, '┌': {0, 1, 0, 1}, '┍': {0, 2, 0, 1},
	'┎': {0, 1, 0, 2}, '┏': {0, 2, 0, 2}, '┐': {1, 0, 0, 1}, '┑': {2, 0, 0, 1}, '┒': {1, 0, 0, 2}, '┓': {2, 0, 0, 2},
	'└': {0, 1, 1, 0}, '┕': {0, 2, 1, 0}, '┖': {0, 1, 2, 0}, '┗': {0, 2, 2, 0}, '┘': {1, 0, 1, 0}, '┙': {2, 0, 1, 0},
	'┚': {1, 0, 2, 0}, '┛': {2, 0, 2, 0}, '├': {0, 1, 1, 1}, '┝': {0, 2, 1, 1}, '┞': {0, 1, 2, 1}, '┟': {0, 1, 1, 2},
	'┠': {0, 1, 2, 2}, '┡': {0, 2, 2, 1}, '┢': {0, 2, 1, 2}, '┣': {0, 2, 2, 2}, '┤': {1, 0, 1, 1}, '┥': {2, 0, 1, 1},
	'┦': {1, 0, 2, 1}, '┧': {1, 0, 1, 2}, '┨': {1, 0, 2, 2}, '┩': {2, 0, 2, 1}, '┪': {2, 0, 1, 2}, '┫': {2, 0, 2, 2},
	'┬': {1, 1, 0, 1}, '┭': {2, 1, 0, 1}, '┮': {1, 2, 0, 1}, '┯': {2, 2, 0, 1}, '┰': {1, 1, 0, 2}, '┱': {2, 1, 0, 2},
	'┲': {1, 2, 0, 2}, '┳': {2, 2, 0, 2}, '┴': {1, 1, 1, 0}, '┵': {2, 1, 1, 0}, '┶': {1, 2, 1, 0}, '┷': {2, 2, 1, 0},
	'┸': {1, 1, 2, 0}, '┹': {2, 1, 2, 0}, '┺': {1, 2, 2, 0}, '┻': {2, 2, 2, 0}, '┼': {1, 1, 1, 1}, '┽': {2, 1, 1, 1},
	'┾': {1, 2, 1, 1}, '┿': {2, 2, 1, 1}, '╀': {1, 1, 2, 1}, '╁': {1, 1, 1, 2}, '╂': {1, 1, 2, 2}, '╃': {2, 1, 2, 1},
	'╄': {1, 2, 2, 1}, '╅': {2, 1, 1, 2}, '╆': {1, 2, 1, 2}, '╇': {2, 2, 2, 1}, '╈': {2, 2, 1, 2}, '╉': {2, 1, 2, 2},
	'╊': {1, 2, 2, 2}, '╋': {2, 2, 2, 2}, '═': {3, 3, 0, 0}, '║': {0, 0, 3, 3}, '╒': {0, 3, 0, 1}, '╓': {0, 1, 0, 3},
	'╔': {0, 3, 0, 3}, '╕': {3, 0, 0, 1}, '╖': {1, 0, 0, 3}, '╗': {3, 0, 0, 3}, '╘': {0, 3, 1, 0}, '╙': {0, 1, 3, 0},
	'╚': {0, 3, 3, 0}, '╛': {3, 0, 1, 0}, '╜': {1, 0, 3, 0}, '╝': {3, 0, 3, 0}, '╞': {0, 3, 1, 1}, '╟': {0, 1, 3, 3},
	'╠': {0, 3, 3, 3}, '╡': {3, 0, 1, 1}, '╢': {1, 0, 3, 3}, '╣': {3, 0, 3, 3}, '╤': {3, 3, 0, 1}, '╥': {1, 1, 0, 3},
	'╦': {3, 3, 0, 3}, '╧': {3, 3, 1, 0}, '╨': {1, 1, 3, 0}, '╩': {3, 3, 3, 0}, '╪': {3, 3, 1, 1}, '╫': {1, 1, 3, 3},
	'╬': {3, 3, 3, 3}, '╴': {1, 0, 0, 0}, '╵': {0, 0, 1, 0}, '╶': {0, 1, 0, 0}, '╷': {0, 0, 0, 1}, '╸': {2, 0, 0, 0},
	'╹': {0, 0, 2, 0}, '╺': {0, 2, 0, 0}, '╻': {0, 0, 0, 2}, '╼': {1, 2, 0, 0}, '╽': {0, 0, 1, 2}, '╾': {2, 1, 0, 0},
	'╿': {0, 0, 2, 1},
}

func (a arms) draw(c *canvas, style Style, x, y, width int) {
	foreground, background := c.colors(style)
	midX := x + cellWidth/2
	midY := y + cellHeight/2
	// An arm reaches across the lines that it meets. A double line is a heavy one with a gap along it.
	reachX := min(1, max(a.up, a.down)/2)
	reachY := min(1, max(a.left, a.right)/2)
	arm := func(weight int, bar func(l *layer, color Color, half, reach int)) {
		if weight > 0 {
			bar(&c.ink, foreground, min(1, weight/2), 1)
		}
		if weight == double {
			bar(&c.gaps, background, 0, 0)
		}
	}
	arm(a.left, func(l *layer, color Color, half, reach int) {
		l.rect(color, x, midY-half, midX+1+reach*reachX-x, 2*half+1)
	})
	arm(a.right, func(l *layer, color Color, half, reach int) {
		l.rect(color, midX-reach*reachX, midY-half, x+width-midX+reach*reachX, 2*half+1)
	})
	arm(a.up, func(l *layer, color Color, half, reach int) {
		l.rect(color, midX-half, y, 2*half+1, midY+1+reach*reachY-y)
	})
	arm(a.down, func(l *layer, color Color, half, reach int) {
		l.rect(color, midX-half, midY-reach*reachY, 2*half+1, y+cellHeight-midY+reach*reachY)
	})
}

// corner is a rounded one. Its arms point right and down at 1, left and up at -1.
type corner struct{ across, along float64 }

var corners = map[rune]corner{'╭': {1, 1}, '╮': {-1, 1}, '╯': {-1, -1}, '╰': {1, -1}}

func (k corner) draw(c *canvas, style Style, x, y, _ int) {
	const radius = cellWidth / 2.0
	foreground, _ := c.colors(style)
	midX := float64(x) + radius
	midY := float64(y) + cellHeight/2.0
	c.strokes.add(foreground, "M%g %gQ%g %[2]g %[3]g %[4]gV%g",
		midX+k.across*radius, midY, midX, midY+k.along*radius, midY+k.along*cellHeight/2)
}

// block is a part of a cell, in eighths, inked to a percentage.
type block struct {
	left, top, right, bottom int
	shade                    Color
}

func blockOf(r rune) (block, bool) {
	switch {
	case r >= '▁' && r <= '█':
		return block{0, int('█' - r), 8, 8, 100}, true
	case r >= '▉' && r <= '▏':
		return block{0, 0, int('▏'-r) + 1, 8, 100}, true
	case r >= '░' && r <= '▓':
		return block{0, 0, 8, 8, Color(r-'░'+1) * 25}, true
	}
	found, ok := otherBlocks[r]
	return found, ok
}

var otherBlocks = map[rune]block{
	'▀': {0, 0, 8, 4, 100}, '▐': {4, 0, 8, 8, 100}, '▔': {0, 0, 8, 1, 100}, '▕': {7, 0, 8, 8, 100},
	'▖': {0, 4, 4, 8, 100}, '▗': {4, 4, 8, 8, 100}, '▘': {0, 0, 4, 4, 100}, '▝': {4, 0, 8, 4, 100},
}

func (b block) draw(c *canvas, style Style, x, y, width int) {
	foreground, background := c.colors(style)
	left := b.left * width / 8
	top := b.top * cellHeight / 8
	c.ink.rect(foreground.over(background, b.shade), x+left, y+top, b.right*width/8-left, b.bottom*cellHeight/8-top)
}
