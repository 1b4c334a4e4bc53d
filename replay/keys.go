package replay

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The bits of a modifier parameter, which a sequence carries plus one.
const (
	shift = 1 << iota
	alt
	ctrl
	super
)

var modifierBits = map[string]int{"shift": shift, "alt": alt, "ctrl": ctrl, "super": super}

// characterKeys are the named keys that send one byte.
var characterKeys = map[string]rune{
	"enter": '\r', "return": '\r', "escape": 0x1b, "esc": 0x1b, "tab": '\t', "space": ' ', "backspace": 0x7f,
}

// sequenceKeys send CSI, a number and a final byte.
var sequenceKeys = map[string]struct {
	number int
	final  byte
}{
	"up": {1, 'A'}, "down": {1, 'B'}, "right": {1, 'C'}, "left": {1, 'D'}, "home": {1, 'H'}, "end": {1, 'F'},
	"insert": {2, '~'}, "delete": {3, '~'}, "page-up": {5, '~'}, "page-down": {6, '~'},
	"f1": {11, '~'}, "f2": {12, '~'}, "f3": {13, '~'}, "f4": {14, '~'}, "f5": {15, '~'}, "f6": {17, '~'},
	"f7": {18, '~'}, "f8": {19, '~'}, "f9": {20, '~'}, "f10": {21, '~'}, "f11": {23, '~'}, "f12": {24, '~'},
}

var keySpellings = strings.NewReplacer("pageup", "page-up", "pagedown", "page-down")

// canonicalKey ignores letter case, except in a lone character, and takes pi-tui's pageUp and pageDown.
func canonicalKey(name string) string {
	if utf8.RuneCountInString(name) == 1 {
		return name
	}
	return keySpellings.Replace(strings.ToLower(name))
}

// keyBytes returns what a terminal sends for a key: the traditional bytes if they say which key it
// was, and otherwise those of the kitty protocol.
func keyBytes(name string) (string, error) {
	key, modifiers := canonicalKey(name), 0
	for {
		modifier, rest, found := strings.Cut(key, "+")
		if !found || modifierBits[modifier] == 0 {
			break
		}
		key, modifiers = rest, modifiers|modifierBits[modifier]
	}
	if sequence, found := sequenceKeys[key]; found {
		switch {
		case modifiers != 0:
			return fmt.Sprintf("\x1b[%d;%d%c", sequence.number, modifiers+1, sequence.final), nil
		case sequence.final == '~':
			return fmt.Sprintf("\x1b[%d~", sequence.number), nil
		}
		return "\x1b[" + string(sequence.final), nil
	}
	if character, found := characterKeys[key]; found {
		return characterBytes(character, modifiers), nil
	}
	if character, size := utf8.DecodeRuneInString(key); size == len(key) && character != utf8.RuneError && unicode.IsPrint(character) {
		return characterBytes(character, modifiers), nil
	}
	return "", fmt.Errorf("unknown key %s: use enter, escape, tab, space, backspace, delete, insert, up, down, left, right, "+
		"home, end, page-up, page-down, f1 to f12 or one character, after any of ctrl+, alt+, shift+ and super+", quote(name))
}

func characterBytes(character rune, modifiers int) string {
	letter := 'a' <= character && character <= 'z'
	switch {
	case modifiers == 0:
		return string(character)
	case modifiers == shift && letter:
		return string(unicode.ToUpper(character))
	case modifiers == shift && character == '\t':
		return "\x1b[Z"
	case modifiers == ctrl && letter:
		return string(character & 0x1f)
	case modifiers == alt && (letter || character == '\r' || character == 0x7f):
		return "\x1b" + string(character)
	}
	return fmt.Sprintf("\x1b[%d;%du", character, modifiers+1)
}
