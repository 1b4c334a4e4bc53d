package check

import (
	"regexp"
	"slices"
	"strings"

	"pivi/internal/feature"
)

// mark is the first line of each file that a check writes, and that the next may remove.
const mark = "# Written by `pivi-e2e check`, which replaces it. To keep it as a test, copy it into your features folder.\n"

// place is where Pi runs, as it is named in a file's name.
type place string

const (
	inRPC      place = "rpc"
	inTerminal place = "terminal"
	// inNarrow is a terminal that is narrow from the start.
	inNarrow place = "narrow"
)

const (
	wide   = "the editor is 160 columns by 40 rows"
	narrow = "the editor is 40 columns by 24 rows"
	idle   = "Pi is idle"
)

var placeTitles = map[place]string{inRPC: "in RPC mode", inTerminal: "in Pi's terminal", inNarrow: "in a narrow terminal"}

// draft is one scenario, which gets a file of its own. A step's doc string follows it after a line feed.
type draft struct {
	file, title  string
	place        place
	given, steps []string
	// subject is the command, the tool or the shortcut that it tries, if any.
	subject string
	// tool is the name of the tool that it calls.
	tool string
}

// isBasic reports whether the scenario does only what every other does too.
func (d draft) isBasic() bool { return d.file == "load" || d.file == "prompt" }

// needsReply reports whether the scenario fails if no prompt reaches the model.
func (d draft) needsReply() bool {
	return d.tool != "" || len(d.given) > 0 || d.file == "fork" || d.file == "tree"
}

// allowances are what an extension may do with no finding.
var allowances = []string{
	"every dialog is cancelled", "a tool may refuse its arguments", "Pi may try the network", "an extension may quit Pi",
	`the model replies "OK." to any other request`,
}

// standIns keep an extension from the user's browser, clipboard and editor.
var standIns = []string{
	`a program "open" that prints ""`, `a program "xdg-open" that prints ""`, `a program "pbcopy" that reads its input`,
	`the environment variable "EDITOR" is "true"`,
}

// exampleFile has the name that a made-up argument has.
const exampleFile = "a file \"example\" containing:\nThe tide turns at six."

func (d draft) text(loads []string) string {
	given := slices.Clone(loads)
	steps := d.steps
	switch d.place {
	case inRPC:
		steps = slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return step == narrow })
	case inTerminal:
		given = append(given, "Pi runs in its terminal", wide, "every line must fit Pi's terminal")
	case inNarrow:
		given = append(given, "Pi runs in its terminal", narrow, "every line must fit Pi's terminal")
	}
	title := d.title + ", " + placeTitles[d.place]
	return mark + "Feature: " + title + "\n\n  Background:\n" + spell("Given", slices.Concat(allowances, standIns, []string{exampleFile})) +
		"\n  Scenario: " + title + "\n" + spell("Given", slices.Concat(given, d.given)) + spell("When", steps)
}

var isCheck = regexp.MustCompile(`^(Pi is idle|Pi has the command|Pi's output|the model was|the model is holding|every request|the file)`)

func spell(opening string, steps []string) (text string) {
	last := ""
	for _, step := range steps {
		keyword := opening
		if isCheck.MatchString(step) {
			keyword = "Then"
		}
		shown := keyword
		if keyword == last {
			shown = "And"
		}
		last = keyword
		line, doc, hasDoc := strings.Cut(step, "\n")
		if text += "    " + shown + " " + line + "\n"; hasDoc {
			text += feature.DocString(doc)
		}
	}
	return text
}
