package session

import (
	"bufio"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"pivi/replay"
)

// key is text to insert, or else a control character or an escape sequence.
type key struct{ text, control string }

const (
	ctrlC  = "\x03"
	escape = "\x1b"
	// ctrlX only ever cancels, so the page's button does no harm when it comes just after a turn.
	ctrlX = "\x18"
)

func (k key) cancels() bool { return k.control == ctrlC || k.control == escape || k.control == ctrlX }

func readKey(in *bufio.Reader) (key, error) {
	first, _, err := in.ReadRune()
	switch {
	case err != nil:
		return key{}, err
	case !unicode.IsControl(first):
		return key{text: string(first)}, nil
	case first != ansi.ESC || in.Buffered() == 0:
		return key{control: string(first)}, nil
	}
	sequence := []byte(escape)
	for len(sequence) < 32 {
		next, err := in.ReadByte()
		if err != nil {
			return key{}, err
		}
		sequence = append(sequence, next)
		if len(sequence) == 2 && next != '[' && next != 'O' || len(sequence) > 2 && (next < ' ' || next >= '@') {
			break
		}
	}
	if string(sequence) == ansi.BracketedPasteStart {
		return readPaste(in)
	}
	return key{control: string(sequence)}, nil
}

// readPaste makes one line of a paste, so that its line ends send nothing.
func readPaste(in *bufio.Reader) (key, error) {
	var pasted []byte
	for {
		end, err := in.Peek(len(ansi.BracketedPasteEnd))
		if err != nil {
			return key{}, err
		}
		if string(end) == ansi.BracketedPasteEnd {
			_, err = in.Discard(len(end))
			line := strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ", "\uFEFF", "").Replace(string(pasted))
			return key{text: ansi.Strip(replay.Clean(line))}, err
		}
		if next, _ := in.ReadByte(); len(pasted) < maxInput { // Peek has seen it.
			pasted = append(pasted, next)
		}
	}
}
