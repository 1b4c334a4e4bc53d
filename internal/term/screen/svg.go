package screen

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"
	"unicode"
)

// A cell's size and its text's place in it, in pixels. Most monospace fonts are 0.6 em wide.
const (
	cellWidth  = 9
	cellHeight = 19
	fontSize   = 15
	baseline   = 14
	margin     = 8

	fonts = "ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace"

	// For a frame that does not say what its default colours are.
	fallbackForeground = colorSet | 0xe0e2ea
	fallbackBackground = colorSet | 0x14161b
)

// SVG returns the frame as a picture that stands alone: it has no script, style sheet or reference.
// Text is pinned to its columns, and lines and blocks are shapes, so no font can shift or break them.
func (f Frame) SVG() string {
	c := canvas{
		foreground: cmp.Or(f.Default.Foreground, fallbackForeground),
		background: cmp.Or(f.Default.Background, fallbackBackground),
	}
	for i, row := range f.Rows {
		c.paintRow(i*cellHeight, row)
		c.writeRow(i*cellHeight, row)
	}
	columns, rows := f.Size()
	width := columns*cellWidth + 2*margin
	height := rows*cellHeight + 2*margin
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="%s" font-size="%d">`,
		width, height, fonts, fontSize)
	fmt.Fprintf(&out, `<rect width="%d" height="%d" fill="%s"/><g transform="translate(%d %[4]d)" fill="%s">`,
		width, height, c.background.hex(), margin, c.foreground.hex())
	c.fills.write(&out, `<path fill="%s" shape-rendering="crispEdges" d="%s"/>`)
	c.strokes.write(&out, `<path fill="none" stroke="%s" d="%s"/>`)
	c.ink.write(&out, `<path fill="%s" d="%s"/>`)
	c.gaps.write(&out, `<path fill="%s" d="%s"/>`)
	out.WriteString(c.text.String() + "</g></svg>\n")
	return out.String()
}

// canvas is a picture in the making.
type canvas struct {
	foreground, background Color

	fills   layer // backgrounds
	strokes layer // rounded corners
	ink     layer // straight lines and blocks
	gaps    layer // the middles of double lines
	text    strings.Builder
}

// colors gives the colours that a style is seen in.
func (c *canvas) colors(style Style) (foreground, background Color) {
	foreground = cmp.Or(style.Foreground, c.foreground)
	background = cmp.Or(style.Background, c.background)
	if style.Reverse {
		foreground, background = background, foreground
	}
	if style.Dim {
		foreground = foreground.over(background, 60)
	}
	return foreground, background
}

// paintRow draws all that is not a letter.
func (c *canvas) paintRow(y int, row []Cell) {
	for col := 0; col < len(row); {
		style := row[col].Style
		end := col + 1
		for end < len(row) && (row[end].Style == style || row[end].Text == "") {
			end++
		}
		x := col * cellWidth
		width := (end - col) * cellWidth
		foreground, background := c.colors(style)
		if background != c.background {
			c.fills.rect(background, x, y, width, cellHeight)
		}
		if style.Underline {
			c.ink.rect(foreground, x, y+baseline+2, width, 1)
		}
		if style.Strikethrough {
			c.ink.rect(foreground, x, y+cellHeight/2, width, 1)
		}
		col = end
	}
}

// writeRow draws a row's characters. Only ASCII is sure to be in the font, so each other one is placed alone.
func (c *canvas) writeRow(y int, row []Cell) {
	for col := 0; col < len(row); {
		cell := row[col]
		end := col + 1
		extend := func(while func(Cell) bool) {
			for end < len(row) && while(row[end]) {
				end++
			}
		}
		switch draw, repeats := shapeOf(cell.Text); {
		case cell.Text == "" || cell.Text == " ":
		case draw != nil:
			extend(func(next Cell) bool { return repeats && next.Text == cell.Text && next.Style == cell.Style })
			draw(c, cell.Style, col*cellWidth, y, (end-col)*cellWidth)
		case isASCII(cell.Text):
			// XML folds two spaces into one, so they end a run.
			extend(func(next Cell) bool {
				return next.Style == cell.Style && isASCII(next.Text) && next.Text+row[end-1].Text != "  "
			})
			text := strings.TrimSuffix(textOf(row[col:end]), " ")
			c.write(fmt.Sprintf(`x="%d" textLength="%d"`, col*cellWidth, len(text)*cellWidth), y, cell.Style, text)
		default:
			extend(func(next Cell) bool { return next.Text == "" })
			c.write(fmt.Sprintf(`x="%g" text-anchor="middle"`, float64((col+end)*cellWidth)/2), y, cell.Style, cell.Text)
		}
		col = end
	}
}

func isASCII(text string) bool { return len(text) == 1 && text[0] >= ' ' && text[0] <= '~' }

func (c *canvas) write(place string, y int, style Style, text string) {
	fmt.Fprintf(&c.text, `<text %s y="%d"`, place, y+baseline)
	if foreground, _ := c.colors(style); foreground != c.foreground {
		fmt.Fprintf(&c.text, ` fill="%s"`, foreground.hex())
	}
	if style.Bold {
		c.text.WriteString(` font-weight="bold"`)
	}
	if style.Italic {
		c.text.WriteString(` font-style="italic"`)
	}
	c.text.WriteByte('>')
	_ = xml.EscapeText(&c.text, []byte(strings.Map(printable, text))) // A Builder takes every write.
	c.text.WriteString("</text>")
}

// printable keeps a cell's text from acting on a terminal that shows the file.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return unicode.ReplacementChar
	}
	return r
}

// layer holds one path for each colour, in the order of their first use.
type layer struct {
	colors []Color
	paths  map[Color][]byte
}

func (l *layer) add(color Color, format string, args ...any) {
	if l.paths == nil {
		l.paths = map[Color][]byte{}
	}
	if l.paths[color] == nil {
		l.colors = append(l.colors, color)
	}
	l.paths[color] = fmt.Appendf(l.paths[color], format, args...)
}

func (l *layer) rect(color Color, x, y, width, height int) {
	l.add(color, "M%d %dh%dv%dh%dz", x, y, width, height, -width)
}

func (l *layer) write(out *strings.Builder, element string) {
	for _, color := range l.colors {
		fmt.Fprintf(out, element, color.hex(), l.paths[color])
	}
}

func (c Color) hex() string { return fmt.Sprintf("#%06x", uint32(c&^colorSet)) }

// over mixes a percentage of the colour into another.
func (c Color) over(below Color, percent Color) Color {
	mixed := colorSet
	for shift := 0; shift < 24; shift += 8 {
		mixed |= ((c>>shift&0xff)*percent + (below>>shift&0xff)*(100-percent)) / 100 << shift
	}
	return mixed
}
