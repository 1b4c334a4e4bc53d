package keys

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// PiNames tells a user what FromPi takes.
const PiNames = "enter, escape, tab, space, backspace, delete, insert, up, down, left, right, " +
	"home, end, page-up, page-down, f1 to f12 or one character, after any of ctrl+, alt+, shift+ and super+"

var piModifiers = map[string]int{"shift": shift, "alt": alt, "ctrl": ctrl, "super": super}

var piNames = map[string]key{
	"escape": {character: escape}, "backspace": {character: backspace}, "delete": forwardDelete,
	"page-up": named["pageup"], "page-down": named["pagedown"],
}

var piSpellings = strings.NewReplacer("pageup", "page-up", "pagedown", "page-down")

// CanonicalPi ignores letter case, except in a lone character, and takes pi-tui's pageUp and pageDown.
func CanonicalPi(name string) string {
	if utf8.RuneCountInString(name) == 1 {
		return name
	}
	return piSpellings.Replace(strings.ToLower(name))
}

// FromPi returns the bytes of a key such as ctrl+c: the traditional ones if they say which key it was, and
// otherwise those of the kitty protocol.
func FromPi(name string) (sent string, known bool) {
	pressed, known := piKey(CanonicalPi(name))
	letter := 'a' <= pressed.character && pressed.character <= 'z'
	switch {
	case !known:
		return "", false
	case pressed.isSequence():
		return pressed.kitty(), true
	case pressed.modifiers == shift && letter:
		return string(unicode.ToUpper(pressed.character)), true
	case pressed.modifiers == 0,
		pressed.modifiers == shift && pressed.character == '\t',
		pressed.modifiers == ctrl && letter,
		pressed.modifiers == alt && (letter || pressed.character == enter || pressed.character == backspace):
		return pressed.traditional(), true
	}
	return pressed.kitty(), true
}

func piKey(name string) (pressed key, known bool) {
	modifiers := 0
	for {
		modifier, rest, found := strings.Cut(name, "+")
		if !found || piModifiers[modifier] == 0 {
			break
		}
		modifiers |= piModifiers[modifier]
		name = rest
	}
	pressed = cmp.Or(piNames[name], named[name])
	if character, size := utf8.DecodeRuneInString(name); size == len(name) && character != utf8.RuneError && unicode.IsPrint(character) {
		pressed.character = character
	}
	known = pressed != key{}
	pressed.modifiers = modifiers
	return pressed, known
}
