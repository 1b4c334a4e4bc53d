package screen

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// basicColors are the sixteen that each terminal picks for itself. These can be read on the fallback background.
var basicColors = [16]uint32{
	0x000000, 0xd94848, 0x3fb950, 0xd2b032, 0x4480e8, 0xc061cb, 0x2fb5c4, 0xc8cad0,
	0x70747e, 0xff7070, 0x68e27a, 0xf8e45c, 0x78aaff, 0xea8cf5, 0x62e0ee, 0xffffff,
}

// after returns the style as the parameters of an SGR sequence leave it. Codes that it cannot show change nothing.
func (s Style) after(parameters string) Style {
	for rest := strings.Split(parameters, ";"); len(rest) > 0; {
		parts := strings.Split(rest[0], ":")
		code, arguments := sgrNumber(parts[0]), parts[1:]
		rest = rest[1:]
		switch {
		case code == 38 || code == 48 || code == 58: // 58 colours the underline, but its arguments must be passed over
			if len(arguments) == 0 {
				count := min(len(rest), colorArgumentCount(rest))
				arguments, rest = rest[:count], rest[count:]
			}
			switch code {
			case 38:
				s.Foreground = cmp.Or(extendedColor(arguments), s.Foreground)
			case 48:
				s.Background = cmp.Or(extendedColor(arguments), s.Background)
			}
		case code == 4 && len(arguments) > 0:
			s.Underline = sgrNumber(arguments[0]) != 0
		default:
			s.apply(code)
		}
	}
	return s
}

func (s *Style) apply(code int) {
	switch code {
	case 0:
		*s = Style{}
	case 1:
		s.Bold = true
	case 2:
		s.Dim = true
	case 22:
		s.Bold, s.Dim = false, false
	case 3, 23:
		s.Italic = code == 3
	case 4, 21, 24:
		s.Underline = code != 24
	case 7, 27:
		s.Reverse = code == 7
	case 9, 29:
		s.Strikethrough = code == 9
	case 30, 31, 32, 33, 34, 35, 36, 37:
		s.Foreground = indexedColor(code - 30)
	case 90, 91, 92, 93, 94, 95, 96, 97:
		s.Foreground = indexedColor(code - 90 + 8)
	case 39:
		s.Foreground = 0
	case 40, 41, 42, 43, 44, 45, 46, 47:
		s.Background = indexedColor(code - 40)
	case 100, 101, 102, 103, 104, 105, 106, 107:
		s.Background = indexedColor(code - 100 + 8)
	case 49:
		s.Background = 0
	}
}

// sgrNumber reads a parameter. An empty one is zero, and one above 255, which means nothing anywhere, is -1.
func sgrNumber(text string) int {
	number, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 8)
	if err != nil {
		return -1
	}
	return int(number)
}

func colorArgumentCount(arguments []string) int {
	if len(arguments) > 0 && sgrNumber(arguments[0]) == 2 {
		return 4
	}
	return 2
}

// extendedColor reads 5, INDEX or 2, R, G, B, where the colon form may name a colour space before R. It returns zero
// for anything else.
func extendedColor(arguments []string) Color {
	if len(arguments) >= 2 && sgrNumber(arguments[0]) == 5 {
		return indexedColor(sgrNumber(arguments[1]))
	}
	if len(arguments) < 4 || sgrNumber(arguments[0]) != 2 {
		return 0
	}
	if len(arguments) > 4 {
		arguments = arguments[1:]
	}
	r, g, b := sgrNumber(arguments[1]), sgrNumber(arguments[2]), sgrNumber(arguments[3])
	if min(r, g, b) < 0 {
		return 0
	}
	return RGB(uint32(r<<16 | g<<8 | b))
}

func indexedColor(index int) Color {
	if index < 0 {
		return 0
	}
	if index < len(basicColors) {
		return RGB(basicColors[index])
	}
	r, g, b, _ := ansi.IndexedColor(index).RGBA()
	return RGB(r>>8<<16 | g>>8<<8 | b>>8)
}
