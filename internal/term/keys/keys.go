// Package keys turns the name of a key into the bytes that a terminal sends for it. It reads Neovim's names and Pi's.
package keys

import "fmt"

// The bits of a modifier parameter, which a sequence carries plus one.
const (
	shift = 1 << iota
	alt
	ctrl
	super
)

const (
	enter     = '\r'
	escape    = 0x1b
	backspace = 0x7f
)

// key sends a character, or else a sequence.
type key struct {
	character rune
	sequence  sequence
	modifiers int
}

// sequence is CSI, a number and a final byte.
type sequence struct {
	number int
	final  byte
}

// named has the keys that both notations call alike.
var named = map[string]key{
	"enter": {character: enter}, "return": {character: enter}, "esc": {character: escape},
	"tab": {character: '\t'}, "space": {character: ' '},
	"up": csi(1, 'A'), "down": csi(1, 'B'), "right": csi(1, 'C'), "left": csi(1, 'D'), "home": csi(1, 'H'), "end": csi(1, 'F'),
	"insert": csi(2, '~'), "pageup": csi(5, '~'), "pagedown": csi(6, '~'),
	"f1": csi(11, '~'), "f2": csi(12, '~'), "f3": csi(13, '~'), "f4": csi(14, '~'), "f5": csi(15, '~'), "f6": csi(17, '~'),
	"f7": csi(18, '~'), "f8": csi(19, '~'), "f9": csi(20, '~'), "f10": csi(21, '~'), "f11": csi(23, '~'), "f12": csi(24, '~'),
}

var forwardDelete = csi(3, '~')

func csi(number int, final byte) key { return key{sequence: sequence{number, final}} }

func (k key) isSequence() bool { return k.sequence != sequence{} }

// kitty returns the key's bytes in the kitty protocol, which tells all keys apart.
func (k key) kitty() string {
	code := k.sequence
	if !k.isSequence() {
		code = sequence{int(k.character), 'u'}
	}
	switch {
	case k.modifiers != 0:
		return fmt.Sprintf("\x1b[%d;%d%c", code.number, k.modifiers+1, code.final)
	case code.number == 1:
		return "\x1b[" + string(code.final)
	}
	return fmt.Sprintf("\x1b[%d%c", code.number, code.final)
}

// traditional returns the bytes that xterm sends, or "" if those need an extended protocol.
func (k key) traditional() string {
	switch {
	case k.isSequence() && k.modifiers != 0:
		return ""
	case k.sequence.number >= 11 && k.sequence.number <= 14:
		return "\x1bO" + string(rune('P'+k.sequence.number-11)) // F1 to F4
	case k.isSequence():
		return k.kitty()
	case k.modifiers == shift && k.character == '\t':
		return "\x1b[Z"
	}
	character := k.character
	if k.modifiers&ctrl != 0 {
		if character != ' ' && (character < '@' || character > 'z' || character == '[' || character == '`') {
			return ""
		}
		character &= 0x1f
	}
	switch {
	case k.modifiers&^ctrl == 0:
		return string(character)
	case k.modifiers&^ctrl == alt && character != escape:
		return "\x1b" + string(character)
	}
	return ""
}
