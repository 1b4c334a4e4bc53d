package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Frame is what a component drew at one moment.
type Frame struct {
	Label   string `json:"label"`
	Columns int    `json:"columns"`
	Rows    int    `json:"rows"`
	// Renders counts the calls of RequestRender since the frame before.
	Renders int `json:"renders"`
	// Lines are exactly the component's: not wrapped, clipped or cleaned. Use [Clean] before printing one.
	Lines []string `json:"lines"`
}

// TextFrame makes a frame that is just big enough for text, which it cleans. A final line end adds no row.
func TextFrame(text string) Frame {
	lines := strings.Split(strings.TrimSuffix(Clean(text), "\n"), "\n")
	frame := Frame{Label: "text", Columns: 1, Rows: len(lines), Lines: lines}
	for _, line := range lines {
		frame.Columns = max(frame.Columns, ansi.StringWidth(line))
	}
	return frame
}

// Viewport returns the lines on screen, at most Rows of them. It follows the bottom; scroll moves it up
// by that many lines, as far as the top.
func (f Frame) Viewport(scroll int) []string {
	top := f.top(scroll)
	end := min(len(f.Lines), top+max(0, f.Rows))
	return f.Lines[top:end:end]
}

// Above returns the lines above the viewport at that scroll offset.
func (f Frame) Above(scroll int) []string {
	top := f.top(scroll)
	return f.Lines[:top:top]
}

func (f Frame) top(scroll int) int {
	hidden := max(0, len(f.Lines)-max(0, f.Rows))
	return hidden - min(hidden, max(0, scroll))
}

// Text returns all the lines, joined by line feeds, with no styling, controls or trailing spaces.
func (f Frame) Text() string {
	lines := make([]string, len(f.Lines))
	for i, line := range f.Lines {
		lines[i] = plainLine(line)
	}
	return strings.Join(lines, "\n")
}

func plainLine(line string) string { return strings.TrimRight(ansi.Strip(Clean(line)), " ") }

// Recording is a whole replay. Frame 0 is the first render, and frame N follows action N.
type Recording struct {
	Frames     []Frame     `json:"frames"`
	ModelCalls []ModelCall `json:"model_calls"`
}

// Cleaned returns a copy whose every text has been through [Clean].
func (r Recording) Cleaned() Recording {
	cleaned := Recording{Frames: slices.Clone(r.Frames), ModelCalls: cleanCalls(r.ModelCalls)}
	for i, frame := range r.Frames {
		lines := slices.Clone(frame.Lines)
		for row, line := range lines {
			lines[row] = Clean(line)
		}
		cleaned.Frames[i].Label, cleaned.Frames[i].Lines = Clean(frame.Label), lines
	}
	return cleaned
}

func cleanCalls(calls []ModelCall) []ModelCall {
	cleaned := make([]ModelCall, len(calls))
	for i, call := range calls {
		cleaned[i] = ModelCall{Prompt: Clean(call.Prompt), Model: Clean(call.Model), Text: Clean(call.Text)}
	}
	return cleaned
}

// Timeline returns every frame, cleaned, under a heading with its number, label and size.
// It is plain text unless styled is set.
func (r Recording) Timeline(styled bool) string {
	var timeline strings.Builder
	for i, frame := range r.Frames {
		if i > 0 {
			timeline.WriteString("\n")
		}
		label := strings.Join(strings.Fields(plainLine(frame.Label)), " ")
		fmt.Fprintf(&timeline, "--- frame %d: %s (%dx%d) ---\n", i, label, frame.Columns, frame.Rows)
		for _, line := range frame.Lines {
			if !styled {
				line = plainLine(line)
			} else if line = Clean(line); strings.Contains(line, "\x1b") {
				line += "\x1b[0m" // as Pi does, so that no style runs on into the next line
			}
			timeline.WriteString(line + "\n")
		}
	}
	return timeline.String()
}
