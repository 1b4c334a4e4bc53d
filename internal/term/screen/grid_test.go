package screen_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pivi/internal/term/screen"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func event(name string, args ...any) any { return []any{name, args} }

func line(row, col int, runs ...any) any { return event("grid_line", 1, row, col, runs) }

func run(fields ...any) any { return fields }

func draw(grid *screen.Grid, events ...any) screen.Frame {
	grid.Apply(append(events, event("flush")))
	return grid.Frame()
}

func TestFrameChangesOnlyAtAFlush(t *testing.T) {
	var grid screen.Grid
	if grid.Apply([]any{event("grid_resize", 1, 3, 1), line(0, 0, run("a"))}) || grid.Frame().Text() != "" {
		t.Errorf("before the flush: %q", grid.Frame().Text())
	}
	if !grid.Apply([]any{event("flush"), line(0, 1, run("b"))}) || grid.Frame().Text() != "a" {
		t.Errorf("after the flush: %q", grid.Frame().Text())
	}
}

func TestUnchangedRowsAreShared(t *testing.T) {
	var grid screen.Grid
	first := draw(&grid, event("grid_resize", 1, 3, 3), line(1, 0, run("a")), line(2, 0, run("b")))
	second := draw(&grid, event("grid_scroll", 1, 0, 3, 0, 3, 1, 0), line(2, 0, run("c")))
	if &first.Rows[1][0] != &second.Rows[0][0] || second.Text() != "a\nb\nc" {
		t.Errorf("the scrolled row was copied, or the text is wrong: %q", second.Text())
	}
}

func TestScrollWithinOneBatchKeepsRowsApart(t *testing.T) {
	frame := draw(&screen.Grid{},
		event("grid_resize", 1, 3, 2), line(1, 0, run("a")), event("grid_scroll", 1, 0, 2, 0, 3, 1, 0), line(1, 0, run("b")))
	if frame.Text() != "a\nb" {
		t.Errorf("got %q", frame.Text())
	}
}

func TestCellsHaveTheirHighlightsStyles(t *testing.T) {
	frame := draw(&screen.Grid{},
		event("grid_resize", 1, 8, 2),
		event("hl_attr_define", 1, map[string]any{"foreground": 0, "undercurl": true}),
		event("hl_attr_define", 2, map[string]any{"background": 0x0a0b0c, "bold": true}),
		line(0, 0, run("界", 1), run(""), run("x", 0), run(" ", 2, 2)),
		line(1, 0, run("\x1b"), run("\u009b")))
	underlined := screen.Style{Foreground: screen.RGB(0), Underline: true}
	bold := screen.Style{Background: screen.RGB(0x0a0b0c), Bold: true}
	want := []screen.Cell{
		{Text: "界", Style: underlined}, {Style: underlined}, {Text: "x"}, {Text: " ", Style: bold}, {Text: " ", Style: bold},
		{Text: " "}, {Text: " "}, {Text: " "},
	}
	if diff := cmp.Diff(want, frame.Rows[0]); diff != "" {
		t.Error(diff)
	}
	if svg := frame.SVG(); strings.Count(svg, "\ufffd") != 2 {
		t.Errorf("the two controls are not replaced in %q", svg)
	}
}

// model is a screen that shares nothing.
type model [][]byte

func (m model) text() string {
	var lines []string
	for _, row := range m {
		lines = append(lines, strings.TrimRight(string(row), " "))
	}
	return strings.Join(lines, "\n")
}

func (m model) resized(width, height int) (next model) {
	for row := range height {
		next = append(next, slices.Repeat([]byte{' '}, width))
		if row < len(m) {
			copy(next[row], m[row])
		}
	}
	return next
}

func TestEveryFrameStaysEqualToAPlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var grid screen.Grid
		width := 4
		height := 4
		plain := model{}.resized(width, height)
		frames := []screen.Frame{draw(&grid, event("grid_resize", 1, width, height))}
		texts := []string{plain.text()}
		pick := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "n") }
		t.Repeat(map[string]func(*rapid.T){
			"resize": func(*rapid.T) {
				width = pick(1, 5)
				height = pick(1, 5)
				plain = plain.resized(width, height)
				grid.Apply([]any{event("grid_resize", 1, width, height)})
			},
			"clear": func(*rapid.T) {
				plain = model{}.resized(width, height)
				grid.Apply([]any{event("grid_clear", 1)})
			},
			"line": func(*rapid.T) {
				row := pick(0, height-1)
				col := pick(0, width-1)
				letter := string(rune(pick('a', 'z')))
				repeat := pick(0, 6)
				copy(plain[row][col:], strings.Repeat(letter, repeat))
				grid.Apply([]any{line(row, col, run(letter, 0, repeat))})
			},
			"scroll": func(*rapid.T) {
				top := pick(0, height-1)
				left := pick(0, width-1)
				bottom := pick(top+1, height)
				right := width - pick(0, width-left-1)
				by := pick(-2, 2)
				before := plain.resized(width, height)
				for row := max(top, top-by); row < min(bottom, bottom-by); row++ {
					copy(plain[row][left:right], before[row+by][left:])
				}
				grid.Apply([]any{event("grid_scroll", 1, top, bottom, left, right, by, 0)})
			},
			"flush": func(*rapid.T) { frames, texts = append(frames, draw(&grid)), append(texts, plain.text()) },
		})
		frames = append(frames, draw(&grid))
		texts = append(texts, plain.text())
		for i, frame := range frames {
			if diff := cmp.Diff(texts[i], frame.Text()); diff != "" {
				t.Fatalf("frame %d: %s", i, diff)
			}
		}
	})
}

func TestMalformedEventsLeaveAWholeFrame(t *testing.T) {
	scalar := rapid.OneOf(rapid.IntRange(-2, 6).AsAny(), rapid.SampledFrom([]any{
		nil, "", "x", 1.5, true, int64(math.MaxInt64), int64(math.MinInt64), map[string]any{"bold": 1, "hi_name": 2},
	}))
	value := rapid.OneOf(scalar, scalar, rapid.SliceOfN(rapid.SliceOfN(scalar, 0, 4).AsAny(), 0, 4).AsAny())
	name := rapid.SampledFrom([]string{
		"grid_resize", "grid_clear", "grid_line", "grid_scroll", "grid_cursor_goto",
		"hl_attr_define", "default_colors_set", "mode_change", "unknown",
	})
	rapid.Check(t, func(t *rapid.T) {
		var grid screen.Grid
		draw(&grid, event("grid_resize", 1, 5, 5))
		for range 50 {
			args := append([]any{1}, rapid.SliceOfN(value, 0, 7).Draw(t, "args")...)
			frame := draw(&grid, value.Draw(t, "junk"), event(name.Draw(t, "name"), args...))
			width, height := frame.Size()
			ragged := slices.ContainsFunc(frame.Rows, func(row []screen.Cell) bool { return len(row) != width })
			if cursor := frame.Cursor; ragged || min(cursor.Row, cursor.Col) < 0 || cursor.Row >= height || cursor.Col >= width {
				t.Fatalf("broken frame: %+v", frame)
			}
		}
	})
}

func BenchmarkFlushOfOneChangedRow(b *testing.B) {
	var grid screen.Grid
	draw(&grid, event("grid_resize", 1, 200, 60))
	batch := []any{line(30, 0, run("x", 0, 200)), event("flush")}
	b.ReportAllocs()
	for b.Loop() {
		grid.Apply(batch)
	}
}
