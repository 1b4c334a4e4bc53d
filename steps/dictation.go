package steps

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pivi/internal/feature"
	"pivi/internal/feature/near"
)

// Dictation takes a scenario's steps from a program, one at a time. Its registry also has the phrases of reading.go.
type Dictation struct {
	Registry
	soFar *rehearsal
	// value is what the step under way has read.
	value any
}

// NewDictation is for a scenario whose steps are still to come.
func NewDictation(scenario *feature.Scenario) *Dictation {
	d := &Dictation{soFar: newRehearsal(scenario)}
	d.own = d.programPhrases()
	return d
}

var (
	codeQuoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	plurals     = strings.NewReplacer("(s)", "s", "(es)", "es")
)

// plainPattern has {string} for each kind of quoted argument, since a program spells them all alike.
func (p *phrase) plainPattern() string {
	return patternArgument.ReplaceAllStringFunc(p.Pattern, func(kind string) string {
		if kind == "{int}" {
			return kind
		}
		return "{string}"
	})
}

func noSuchPattern(text string) error {
	written := wording(patternArgument.ReplaceAllString(text, `""`))
	distance := func(p *phrase) int {
		return near.Distance(written, wording(patternArgument.ReplaceAllString(p.Pattern, `""`)))
	}
	nearest := slices.MinFunc(phrases, func(a, b *phrase) int { return distance(a) - distance(b) })
	return fmt.Errorf("there is no such phrase; the nearest is: %s\nGive a phrase as it is, and its arguments after it", nearest.plainPattern())
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // It came from JSON.
	return fmt.Sprintf("%.200s", text)
}

// Spell writes the step that has this plain pattern and exactly these arguments, the doc string last.
// Each is a string, or for an {int} a float64, as JSON has it.
func (d *Dictation) Spell(pattern string, arguments []any) (feature.Step, error) {
	step := feature.Step{Keyword: "* ", Text: pattern}
	all := d.all()
	at := slices.IndexFunc(all, func(p *phrase) bool { return p.plainPattern() == pattern })
	if at < 0 {
		return step, noSuchPattern(pattern)
	}
	p := all[at]
	if len(arguments) != len(p.kinds) {
		return step, fmt.Errorf("this phrase takes %d argument(s), and was given %d", len(p.kinds), len(arguments))
	}
	var written []string
	for i, argument := range arguments {
		text, isText := argument.(string)
		number, isNumber := argument.(float64)
		switch {
		case p.kinds[i] == "{int}":
			if !isNumber || number < 0 || number >= 1e9 || number != float64(int(number)) {
				return step, fmt.Errorf("argument %d must be a whole number from 0 to 999999999, and is %s", i+1, asJSON(argument))
			}
			written = append(written, strconv.Itoa(int(number)))
		case !isText:
			return step, fmt.Errorf("argument %d must be a string, and is %s", i+1, asJSON(argument))
		case p.takesDoc() && i == len(arguments)-1:
			step.HasDoc, step.Doc = true, text
		case p.kinds[i] == "{code}":
			written = append(written, `"`+codeQuoting.Replace(text)+`"`)
		default:
			written = append(written, feature.Quote(text))
		}
	}
	step.Text = patternArgument.ReplaceAllStringFunc(plurals.Replace(p.Pattern), func(string) (next string) {
		next, written = written[0], written[1:]
		return next
	})
	return step, nil
}

// Perform vets a step as a feature's would be, and runs it. The value is nil unless the step reads something.
func (d *Dictation) Perform(s *Scenario, step feature.Step) (value any, err error) {
	p, texts, err := d.resolve(step, nil)
	if err == nil {
		err = p.rehearse(d.soFar, texts)
	}
	if d.value = nil; err == nil {
		err = p.perform(s, texts)
	}
	return d.value, err
}
