package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pivi/harness/wait"
	"pivi/internal/term/screen"
)

var attributes = []string{"bold", "dim", "italic", "underline", "reverse", "strikethrough"}

// styleNames stand in for highlight groups, which a terminal's cell does not have.
func styleNames(style screen.Style) (names []string) {
	for i, has := range []bool{style.Bold, style.Dim, style.Italic, style.Underline, style.Reverse, style.Strikethrough} {
		if has {
			names = append(names, attributes[i])
		}
	}
	if style.Foreground != 0 {
		names = append(names, colourName(style.Foreground))
	}
	if style.Background != 0 {
		names = append(names, "on"+colourName(style.Background))
	}
	return names
}

func colourName(colour screen.Color) string { return fmt.Sprintf("#%06x", uint32(colour)&0xffffff) }

func withStylesAsGroups(frame screen.Frame) screen.Frame {
	rows := make([][]screen.Cell, len(frame.Rows))
	for i, row := range frame.Rows {
		for _, cell := range row {
			cell.Groups = styleNames(cell.Style)
			rows[i] = append(rows[i], cell)
		}
	}
	frame.Rows = rows
	return frame
}

// styledAs takes "dim" both ways, since Pi's themes also have a colour of that name.
func styledAs(s *Scenario, text, name string) error {
	if err := s.terminal.Ready(s.ctx); err != nil {
		return err
	}
	return s.eventually(func(ctx context.Context) error {
		style, err := s.terminal.ThemeStyle(ctx, name)
		isAttribute := slices.Contains(attributes, name)
		if err != nil && !isAttribute {
			return wait.Final(fmt.Errorf("%q is no colour of Pi's theme, nor one of %s: %w", name, strings.Join(attributes, ", "), err))
		}
		lacks := func(cell screen.Cell) bool {
			return !slices.Contains(cell.Groups, name) && (err != nil || cell.Style.Foreground != style.Foreground || cell.Style.Dim != style.Dim)
		}
		return expectPlace(withStylesAsGroups(s.terminal.Screen()), text, name, lacks)
	})
}
