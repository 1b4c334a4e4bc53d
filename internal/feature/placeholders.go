package feature

import (
	"regexp"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"
)

// Gherkin leaves a <name> that no column fills as it is, and so a check would look for the wrong text.

var (
	placeholder = regexp.MustCompile(`< ?\pL[\pL\pN ._-]{0,60}>`)
	// saysNot is a step with that word outside its quotes.
	saysNot = regexp.MustCompile(`^([^"]|"[^"]*")*\bnot\b`)
	// keyName is Neovim's notation, which has the same brackets.
	keyName = regexp.MustCompile(`(?i)^<([CMASDT]-.+|F\d+|k?(Enter|Home|End|Page(Up|Down)|Up|Down|Left|Right|Del|Insert)|` +
		`CR|NL|LF|Nul|Nop|Return|Esc|Tab|BS|Space|lt|Bar|Bslash|Cmd|Plug|SID|SNR|Ignore|(Local)?Leader|Help|Undo|` +
		`(Left|Right|Middle)(Mouse|Drag|Release)|ScrollWheel\w+|[qf]-args|[acs](file|buf|match|word)|buffer|silent|expr)>$`)
	// tagName is markup that a check may well look for: HTML, and what Pi and pivi put in a request.
	tagName = regexp.MustCompile(`^<(a|b|i|u|p|br|hr|em|h[1-6]|ul|ol|li|div|span|img|pre|svg|html|body|script|style|strong|` +
		`editor|attachments|skill|available_skills|project_context|project_instructions|conversation|summary|editor-view|user-report)>$`)
)

func textOf(step *messages.Step) string {
	if step.DocString == nil {
		return step.Text
	}
	return step.Text + "\n" + step.DocString.Content
}

// placeholders refuses those that are plainly meant for a column. It notes the rest for each row,
// but for any that one step may give and another look for.
func (o *outline) placeholders(scenario *messages.Scenario, background []*messages.Step) {
	if len(scenario.Examples) == 0 {
		if slices.Contains(o.dialect.ScenarioOutlineKeywords(), scenario.Keyword) {
			o.problem(scenario.Location, "the outline has no examples; add them, or make it a plain scenario")
		}
		return
	}
	steps := slices.Concat(background, scenario.Steps)
	var texts []string
	for _, step := range steps {
		texts = append(texts, textOf(step))
	}
	whole := strings.Join(texts, "\n")
	var everyColumn []string
	for _, examples := range scenario.Examples {
		everyColumn = append(everyColumn, columnsOf(examples)...)
	}
	slices.Sort(everyColumn)
	everyColumn = slices.Compact(everyColumn)
	found := placesOf(whole, texts)
	for _, examples := range scenario.Examples {
		columns := columnsOf(examples)
		unused := !slices.ContainsFunc(columns, func(column string) bool { return strings.Contains(whole, column) })
		var unfilled []string
		for _, each := range found {
			isColumn := slices.Contains(columns, each.name)
			near := slices.IndexFunc(everyColumn, func(column string) bool { return resembles(each.name, column) })
			given := len(each.steps) > 1 && slices.ContainsFunc(each.steps, func(at int) bool { return !saysNot.MatchString(steps[at].Text) })
			switch first := steps[each.steps[0]].Location; {
			case isColumn && each.steps[0] < len(background):
				o.problem(first, "%s is not filled in a background; move the step into the outline", each.name)
			case isColumn || each.steps[len(each.steps)-1] < len(background):
			case near >= 0 || (unused && !tagName.MatchString(each.name)):
				o.problem(first, "%s is no column of the examples on line %d, which has %s; if you mean that very text, put it in a column",
					each.name, examples.Location.Line, strings.Join(columns, ", "))
			case !given && !tagName.MatchString(each.name):
				unfilled = append(unfilled, each.name)
			}
		}
		for _, row := range examples.TableBody {
			o.unfilled[row.Id] = unfilled
		}
	}
}

// place is a placeholder, and the indexes of the steps that have it.
type place struct {
	name  string
	steps []int
}

// placesOf leaves out the names of keys, and markup that has a closing tag.
func placesOf(whole string, texts []string) (places []place) {
	closed := map[string]bool{}
	for _, rest := range strings.Split(whole, "</")[1:] {
		closed[placeholder.FindString("<"+rest[:min(len(rest), 64)])] = true
	}
	indexes := map[string]int{}
	for step, text := range texts {
		for _, name := range placeholder.FindAllString(text, -1) {
			at, known := indexes[name]
			switch {
			case closed[name] || keyName.MatchString(name):
			case !known:
				indexes[name] = len(places)
				places = append(places, place{name, []int{step}})
			case places[at].steps[len(places[at].steps)-1] != step:
				places[at].steps = append(places[at].steps, step)
			}
		}
	}
	return places
}

func columnsOf(examples *messages.Examples) (columns []string) {
	if examples.TableHeader != nil {
		for _, cell := range examples.TableHeader.Cells {
			columns = append(columns, "<"+cell.Value+">")
		}
	}
	return columns
}

var separators = strings.NewReplacer("<", "", ">", "", " ", "", "_", "", "-", "")

// resembles ignores letter case and separators, and in a name of three letters or more one typo.
func resembles(name, column string) bool {
	a := []rune(separators.Replace(strings.ToLower(name)))
	b := []rune(separators.Replace(strings.ToLower(column)))
	if min(len(a), len(b)) < 3 {
		return slices.Equal(a, b)
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return max(len(a), len(b)) <= 1 || swapped
}
