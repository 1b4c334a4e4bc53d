package screen

import (
	"cmp"
	"image/color"
	"slices"
	"strconv"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// basicColors are the sixteen that each terminal picks for itself. These can be read on the fallback background.
var basicColors = [16]uint32{
	0x000000, 0xd94848, 0x3fb950, 0xd2b032, 0x4480e8, 0xc061cb, 0x2fb5c4, 0xc8cad0,
	0x70747e, 0xff7070, 0x68e27a, 0xf8e45c, 0x78aaff, 0xea8cf5, 0x62e0ee, 0xffffff,
}

// StyleOf converts the style of a terminal's cell. It leaves out what a frame cannot show, such as blinking.
func StyleOf(style uv.Style) Style {
	has := func(attribute uint8) bool { return style.Attrs&attribute != 0 }
	return Style{
		Foreground: terminalColor(style.Fg), Background: terminalColor(style.Bg),
		Bold: has(uv.AttrBold), Dim: has(uv.AttrFaint), Italic: has(uv.AttrItalic), Underline: style.Underline != uv.UnderlineNone,
		Reverse: has(uv.AttrReverse), Strikethrough: has(uv.AttrStrikethrough),
	}
}

func terminalColor(c color.Color) Color {
	switch c := c.(type) {
	case nil:
		return 0
	case ansi.BasicColor:
		return RGB(basicColors[c])
	case ansi.IndexedColor:
		if int(c) < len(basicColors) {
			return RGB(basicColors[c])
		}
	}
	r, g, b, _ := c.RGBA()
	return RGB(r>>8<<16 | g>>8<<8 | b>>8)
}

// readSGR changes a style by the parameters of an SGR sequence. The library gets only whole codes with numbers in range:
// it would wrap a colour of 256 round to black, and take the rest of "38;2;1" for dim and bold.
func readSGR(parameters string, style *uv.Style) {
	for rest := strings.Split(parameters, ";"); len(rest) > 0; {
		var code []int
		if code, rest = cutCode(rest); len(code) > 0 && !slices.Contains(code, -1) {
			uv.ReadStyle(ansi.ToParams(code), style)
		}
	}
}

// cutCode takes the first code off the parameters. A colour's arguments follow it after colons or semicolons.
func cutCode(parameters []string) (code []int, rest []string) {
	code = sgrNumbers(strings.Split(parameters[0], ":"))
	rest = parameters[1:]
	switch {
	case code[0] == 38 || code[0] == 48 || code[0] == 58:
		if len(code) == 1 {
			code = sgrNumbers(parameters[:min(len(parameters), 5)])
			if len(code) > 3 && code[1] != 2 {
				code = code[:3]
			}
			rest = parameters[len(code):]
		}
		return wholeColor(code), rest
	case code[0] == 4 && len(code) > 1 && code[1] == 0:
		return []int{ansi.AttrNoUnderline}, rest
	case code[0] == 21: // A double underline, which the library passes over.
		return []int{ansi.AttrUnderline}, rest
	}
	return code[:1], rest
}

// wholeColor returns the code with 5, INDEX or with 2, R, G, B, and else nil. The colon form may name a colour space before R.
func wholeColor(code []int) []int {
	switch {
	case len(code) >= 3 && code[1] == 5:
		return code[:3]
	case len(code) == 5 && code[1] == 2:
		return code
	case len(code) > 5 && code[1] == 2:
		return slices.Delete(code[:6], 2, 3)
	}
	return nil
}

// sgrNumbers reads parameters. An empty one is zero, and one above 255, which means nothing anywhere, is -1.
func sgrNumbers(texts []string) []int {
	numbers := make([]int, len(texts))
	for i, text := range texts {
		number, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 8)
		if numbers[i] = int(number); err != nil {
			numbers[i] = -1
		}
	}
	return numbers
}
