package keys

import (
	"fmt"
	"strings"
)

var neovimSpellings = strings.NewReplacer(
	"ctrl+", "C-", "alt+", "A-", "shift+", "S-", "super+", "D-",
	"escape", "Esc", "backspace", "BS", "delete", "Del", "page-", "Page", "<", "lt",
)

// NeovimNotation spells a key of Pi's, such as ctrl+alt+p, as Strokes reads it.
func NeovimNotation(name string) (string, error) {
	if _, known := FromPi(name); !known {
		return "", fmt.Errorf("%q is no key", name)
	}
	notation := neovimSpellings.Replace(CanonicalPi(name))
	if len([]rune(notation)) > 1 {
		notation = "<" + notation + ">"
	}
	_, err := Strokes(notation)
	return notation, err
}
