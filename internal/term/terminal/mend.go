package terminal

import (
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// clampMargins keeps a scrolling region on the screen, as terminals do. The emulator would panic at the next scroll.
func clampMargins(emulator *vt.Emulator) {
	for final, size := range map[int]func() int{'r': emulator.Height, 's': emulator.Width} {
		emulator.RegisterCsiHandler(final, func(params ansi.Params) bool {
			if len(params) > 1 && params[1].Param(0) > size() {
				params[1] = ansi.Param(size())
			}
			return false
		})
	}
}

// stringMender hides from the emulator a byte that it would take for the end of a title or a link's address, though
// there it is part of a character such as ✳. The rest of that string would be printed.
type stringMender struct {
	previous byte
	inString bool
}

func (m *stringMender) mend(output []byte) {
	for i, b := range output {
		switch {
		case m.previous == ansi.ESC:
			m.inString = b == ']' || b == '_' || b == 'P'
		case b == ansi.BEL || b == ansi.CAN || b == ansi.SUB:
			m.inString = false
		case b == ansi.ST && m.inString:
			output[i] = '?'
		}
		m.previous = b
	}
}
