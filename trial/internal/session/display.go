package session

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"pivi/replay"
)

const (
	bold    = "\x1b[1m"
	dim     = "\x1b[2m"
	inverse = "\x1b[7m"
	red     = "\x1b[31m"
	green   = "\x1b[32m"
	yellow  = "\x1b[33m"
	blue    = "\x1b[34m"
	cyan    = "\x1b[36m"
	reset   = "\x1b[m"
)

// display appends to a terminal or a file. It leaves wrapping to the terminal, which can then undo it for a copy or a resize.
type display struct {
	out           io.Writer
	styled, marks bool
	// raw is set while the terminal does not add carriage returns itself.
	raw     bool
	midLine bool
	broken  func(error)
}

func newDisplay(out io.Writer, marks bool, broken func(error)) *display {
	_, isTerminal := terminalOf(out)
	return &display{out: out, styled: isTerminal && (marks || os.Getenv("NO_COLOR") == ""), marks: marks, broken: broken}
}

func terminalOf(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

// text shows what anyone wrote. Styling is the only control that passes, and it ends with the text.
func (d *display) text(style, text string) {
	text = replay.Clean(text)
	plain := ansi.Strip(text)
	if plain == "" {
		return
	}
	d.midLine = !strings.HasSuffix(plain, "\n")
	if !d.styled {
		text = plain
	} else if style != "" || text != plain {
		text = style + text + reset
	}
	d.send(text)
}

// line shows text on lines of its own.
func (d *display) line(style, text string) {
	d.endLine()
	d.text(style, strings.TrimSuffix(text, "\n"))
	d.send("\n")
	d.midLine = false
}

// gap leaves an empty line.
func (d *display) gap() { d.line("", "") }

func (d *display) endLine() {
	if d.midLine {
		d.send("\n")
		d.midLine = false
	}
}

// mark tells the page's script of an event. page/main.js reads these.
func (d *display) mark(event string) {
	if d.marks {
		d.send("\x1b]7717;" + event + "\a")
	}
}

// send writes text that is known to be safe.
func (d *display) send(text string) {
	if d.raw {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if _, err := io.WriteString(d.out, text); err != nil {
		d.broken(fmt.Errorf("the output is closed: %w", err))
	}
}
