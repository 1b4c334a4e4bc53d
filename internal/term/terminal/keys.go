package terminal

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

var keyName = regexp.MustCompile(`<((?:[A-Za-z]-)*)([A-Za-z0-9]+|[^<])>`)

// plain holds what xterm sends for a key with no modifier.
var plain = map[string]string{
	"cr": "\r", "enter": "\r", "return": "\r", "nl": "\n", "tab": "\t", "bs": "\x7f", "space": " ",
	"lt": "<", "bar": "|", "bslash": `\`,
	// A bare ESC would make an Alt key of whatever follows it at once, so this is the form of the kitty protocol.
	"esc": "\x1b[27u",
	"up":  "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "home": "\x1b[H", "end": "\x1b[F",
	"insert": "\x1b[2~", "del": "\x1b[3~", "pageup": "\x1b[5~", "pagedown": "\x1b[6~",
	"f1": "\x1bOP", "f2": "\x1bOQ", "f3": "\x1bOR", "f4": "\x1bOS", "f5": "\x1b[15~", "f6": "\x1b[17~",
	"f7": "\x1b[18~", "f8": "\x1b[19~", "f9": "\x1b[20~", "f10": "\x1b[21~", "f11": "\x1b[23~", "f12": "\x1b[24~",
}

// Encode turns keys in Neovim's notation into the bytes that a terminal sends for them.
func Encode(keys string) (encoded string, err error) {
	encoded = keyName.ReplaceAllStringFunc(keys, func(name string) string {
		parts := keyName.FindStringSubmatch(name)
		sent := encodeKey(strings.ToUpper(parts[1]), parts[2])
		if sent == "" {
			err = fmt.Errorf("the terminal has no key %s; for the text itself, write <lt> for its <", name)
		}
		return sent
	})
	return encoded, err
}

// encodeKey returns "" for a key that it does not know.
func encodeKey(modifiers, name string) string {
	key := plain[strings.ToLower(name)]
	if utf8.RuneCountInString(name) == 1 {
		if modifiers == "" {
			return "<" + name + ">"
		}
		key = name
	}
	rest := strings.NewReplacer("M-", "", "A-", "").Replace(modifiers)
	switch {
	case rest == "":
	case rest == "S-" && key == "\t":
		key = "\x1b[Z"
	case rest == "C-" && len(key) == 1 && (key == " " || key >= "@" && key <= "z") && key != "[" && key != "`":
		key = string(rune(key[0] & 0x1f))
	default:
		return ""
	}
	if rest == modifiers {
		return key
	}
	if key == "" || key[0] == '\x1b' {
		return ""
	}
	return "\x1b" + key
}
