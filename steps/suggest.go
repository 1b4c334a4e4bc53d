package steps

import (
	"errors"
	"regexp"
	"strings"

	"pivi/internal/feature/near"
)

// comparedRunes is more than any phrase has, and keeps a long line cheap to compare.
const comparedRunes = 200

var stepArgument = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|“[^”]*”|\B'[^']*'\B|\d+`)

// undefined explains a step that no phrase matches, and offers the nearest one.
func (r Registry) undefined(text string) error {
	advice := "`pivi-e2e steps` lists the phrases, and --steps FILE adds your own."
	if strings.ContainsAny(text, `"'“`) {
		advice += ` An argument goes between plain double quotes; write one inside it as \".`
	}
	written := wording(text)
	var nearest *phrase
	least := comparedRunes + 1
	for _, p := range r.all() {
		if distance := near.Distance(written, wording(p.Example)); distance < least {
			nearest = p
			least = distance
		}
	}
	return errors.New("undefined step; the nearest is: " + nearest.Example + "\n" + advice)
}

// wording is a step without what its arguments hold.
func wording(text string) []rune {
	runes := []rune(strings.ToLower(stepArgument.ReplaceAllString(text, `""`)))
	return runes[:min(len(runes), comparedRunes)]
}
