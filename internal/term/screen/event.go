package screen

import "slices"

// list reads the arguments of a redraw event. What is absent or of the wrong type reads as empty, or as -1.
type list []any

func listOf(value any) list {
	items, _ := value.([]any)
	return items
}

func (l list) at(i int) any {
	if i >= len(l) {
		return nil
	}
	return l[i]
}

func (l list) list(i int) list  { return listOf(l.at(i)) }
func (l list) number(i int) int { return numberOf(l.at(i)) }

func (l list) text(i int) string {
	text, _ := l.at(i).(string)
	return text
}

func numberOf(value any) int {
	switch number := value.(type) {
	case int64:
		return int(number)
	case int:
		return number
	default:
		return -1
	}
}

func colorOf(value any) Color {
	if hex := numberOf(value); hex >= 0 && hex <= 0xffffff {
		return RGB(uint32(hex))
	}
	return 0
}

// highlight is what Neovim's number for a highlight stands for.
type highlight struct {
	style  Style
	groups []string
}

// highlightOf reads the RGB attributes and the ext_hlstate sources of an hl_attr_define event.
func highlightOf(rgb any, sources list) highlight {
	attributes, _ := rgb.(map[string]any)
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			on, _ := attributes[name].(bool)
			return on
		})
	}
	found := highlight{style: Style{
		Foreground:    colorOf(attributes["foreground"]),
		Background:    colorOf(attributes["background"]),
		Bold:          has("bold"),
		Dim:           has("dim"),
		Italic:        has("italic"),
		Underline:     has("underline", "undercurl", "underdouble", "underdotted", "underdashed"),
		Reverse:       has("reverse", "standout"),
		Strikethrough: has("strikethrough"),
	}}
	for _, item := range sources {
		source, _ := item.(map[string]any)
		if name, _ := source["hi_name"].(string); name != "" && !slices.Contains(found.groups, name) {
			found.groups = append(found.groups, name)
		}
	}
	return found
}
