package keys

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var neovimKey = regexp.MustCompile(`<((?:[A-Za-z]-)*)([A-Za-z0-9]+|[^<])>`)

var speltOut = regexp.MustCompile(`<(?i:(ctrl|control|shift|alt|meta|super|cmd)[-+]|[csamd]\+)[^<>]*>`)

var neovimModifiers = map[rune]int{'S': shift, 'M': alt, 'A': alt, 'C': ctrl, 'D': super}

var neovimNames = map[string]key{
	"cr": {character: enter}, "nl": {character: '\n'}, "bs": {character: backspace}, "del": forwardDelete,
	"lt": {character: '<'}, "bar": {character: '|'}, "bslash": {character: '\\'},
}

// FromNeovim turns a text with keys in Neovim's notation into the bytes that xterm sends for them.
func FromNeovim(text string) (string, error) {
	strokes, err := split(text, func(pressed key) string {
		if pressed == (key{character: escape}) {
			// A bare ESC would make an Alt key of whatever follows it at once.
			return pressed.kitty()
		}
		return pressed.traditional()
	})
	return strings.Join(strokes, ""), err
}

// Strokes gives the bytes of each named key, and each text between them, to be sent one at a time. A key for which
// xterm has no bytes gets those of the kitty protocol.
func Strokes(text string) ([]string, error) {
	if name := speltOut.FindString(text); name != "" {
		return nil, fmt.Errorf("%s is no key: write the modifiers as in <C-S-t>, with C, S, A or D; for the text itself, write <lt> for its <", name)
	}
	return split(text, func(pressed key) string {
		if pressed.modifiers&ctrl != 0 {
			pressed.character = unicode.ToLower(pressed.character)
		}
		return cmp.Or(pressed.traditional(), pressed.kitty())
	})
}

func split(text string, encode func(key) string) (strokes []string, err error) {
	done := 0
	for _, at := range neovimKey.FindAllStringSubmatchIndex(text, -1) {
		modifiers := strings.ToUpper(text[at[2]:at[3]])
		name := text[at[4]:at[5]]
		if modifiers == "" && utf8.RuneCountInString(name) == 1 {
			continue
		}
		pressed, known := neovimPress(modifiers, name)
		if !known || encode(pressed) == "" {
			return nil, fmt.Errorf("the terminal has no key %s; for the text itself, write <lt> for its <", text[at[0]:at[1]])
		}
		strokes = append(strokes, text[done:at[0]], encode(pressed))
		done = at[1]
	}
	return slices.DeleteFunc(append(strokes, text[done:]), func(stroke string) bool { return stroke == "" }), nil
}

func neovimPress(modifiers, name string) (pressed key, known bool) {
	pressed = cmp.Or(neovimNames[strings.ToLower(name)], named[strings.ToLower(name)])
	if character, size := utf8.DecodeRuneInString(name); size == len(name) {
		pressed = key{character: character}
	}
	known = pressed != key{}
	for _, letter := range strings.ReplaceAll(modifiers, "-", "") {
		known = known && neovimModifiers[letter] != 0
		pressed.modifiers |= neovimModifiers[letter]
	}
	return pressed, known
}

// Pieces cuts keys in Neovim's notation before and after each named one.
func Pieces(text string) (pieces []string) {
	done := 0
	for _, at := range neovimKey.FindAllStringIndex(text, -1) {
		pieces = append(pieces, text[done:at[0]], text[at[0]:at[1]])
		done = at[1]
	}
	return slices.DeleteFunc(append(pieces, text[done:]), func(piece string) bool { return piece == "" })
}

var literal = strings.NewReplacer("<", "<lt>", "\r\n", "<CR>", "\n", "<CR>", "\t", "<Tab>")

// Literal spells a text as the keys that type it, in Neovim's notation.
func Literal(text string) string { return literal.Replace(text) }
