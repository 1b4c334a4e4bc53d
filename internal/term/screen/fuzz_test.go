package screen_test

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pivi/internal/term/screen"
)

// eventsOf reads a line of the script as one event: a byte for its name, and one for each argument.
func eventsOf(script, text string) (events []any) {
	names := []string{
		"grid_resize", "grid_clear", "grid_line", "grid_scroll", "grid_cursor_goto", "hl_attr_define", "default_colors_set", "flush",
	}
	values := []any{
		0, 1, 2, 3, 4, 5, -1, -2, int64(math.MaxInt64), int64(math.MinInt64), nil, text, 1.5,
		[]any{run(text, 1, 2), run(""), run("x", 0)}, []any{run(text, -1, int64(math.MaxInt64)), nil, map[string]any{"hi_name": text}},
		map[string]any{"foreground": 0xff, "background": -1, "reverse": true, "bold": text},
	}
	for line := range strings.Lines(script) {
		args := []any{1}
		for _, choice := range []byte(strings.TrimSuffix(line[1:], "\n")) {
			args = append(args, values[int(choice)%len(values)])
		}
		events = append(events, event(names[int(line[0])%len(names)], args...))
	}
	return events
}

func FuzzEvents(f *testing.F) {
	f.Add("054\n5?::>\n201=\n7\n304051\n211>\n7\n422\n022\n7\n1\n610", "界")
	f.Add("033\n200>\n7\n200=", "a")
	f.Add("033\n200>\n7\n303027\n201=\n303039\n088", "\x1b[2J<&\x00\xff")
	f.Fuzz(func(t *testing.T, script, text string) {
		var grid screen.Grid
		var frames []screen.Frame
		var pictures []string
		for _, each := range append(eventsOf(script, text), event("flush")) {
			if grid.Apply([]any{each}) {
				frames = append(frames, grid.Frame())
				pictures = append(pictures, fmt.Sprint(grid.Frame()))
			}
		}
		for i, frame := range frames {
			width, height := frame.Size()
			ragged := slices.ContainsFunc(frame.Rows, func(row []screen.Cell) bool { return len(row) != width })
			if at := frame.Cursor; ragged || min(at.Row, at.Col) < 0 || at.Row >= max(height, 1) || at.Col >= max(width, 1) {
				t.Fatalf("frame %d is broken: %+v", i, frame)
			}
			if fmt.Sprint(frame) != pictures[i] {
				t.Fatalf("frame %d changed after its flush, from %q to %q", i, pictures[i], fmt.Sprint(frame))
			}
		}
		svg := grid.Frame().SVG()
		if strings.ContainsFunc(svg, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Fatalf("a control got through: %q", svg)
		}
		if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil {
			t.Fatalf("%v in %q", err, svg)
		}
	})
}
