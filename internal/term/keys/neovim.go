package keys

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

var neovimKey = regexp.MustCompile(`<((?:[A-Za-z]-)*)([A-Za-z0-9]+|[^<])>`)

var neovimModifiers = map[rune]int{'S': shift, 'M': alt, 'A': alt, 'C': ctrl}

var neovimNames = map[string]key{
	"cr": {character: enter}, "nl": {character: '\n'}, "bs": {character: backspace}, "del": forwardDelete,
	"lt": {character: '<'}, "bar": {character: '|'}, "bslash": {character: '\\'},
}

// FromNeovim turns a text with keys in Neovim's notation into the bytes that xterm sends for them.
func FromNeovim(text string) (sent string, err error) {
	sent = neovimKey.ReplaceAllStringFunc(text, func(whole string) string {
		parts := neovimKey.FindStringSubmatch(whole)
		bytes := neovimBytes(strings.ToUpper(parts[1]), parts[2])
		if bytes == "" {
			err = fmt.Errorf("the terminal has no key %s; for the text itself, write <lt> for its <", whole)
		}
		return bytes
	})
	return sent, err
}

// neovimBytes returns "" for a key that it does not know.
func neovimBytes(modifiers, name string) string {
	pressed := cmp.Or(neovimNames[strings.ToLower(name)], named[strings.ToLower(name)])
	character, size := utf8.DecodeRuneInString(name)
	switch {
	case size == len(name) && modifiers == "":
		return "<" + name + ">"
	case size == len(name):
		pressed = key{character: character}
	case pressed == key{}:
		return ""
	}
	for _, letter := range strings.ReplaceAll(modifiers, "-", "") {
		if neovimModifiers[letter] == 0 {
			return ""
		}
		pressed.modifiers |= neovimModifiers[letter]
	}
	if pressed == (key{character: escape}) {
		// A bare ESC would make an Alt key of whatever follows it at once.
		return pressed.kitty()
	}
	return pressed.traditional()
}
