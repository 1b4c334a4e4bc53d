package task

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"pivi/internal/pi/model"
)

const (
	buggy = "sum += item.price;"
	fixed = "sum += item.price * item.quantity;"

	// pace lets a person see the text arrive.
	pace = 30 * time.Millisecond
)

var (
	readSource = []model.Call{{Tool: Read, Arguments: fmt.Sprintf(`{"path":%q}`, Source)}}
	runTests   = []model.Call{{Tool: Test, Arguments: `{}`}}
	multiply   = []model.Call{{Tool: Replace, Arguments: fmt.Sprintf(`{"path":%q,"oldText":%q,"newText":%q}`, Source, buggy, fixed)}}

	tally = regexp.MustCompile(`(?m)^\d+ passed, \d+ failed$`)
	word  = regexp.MustCompile(`[\pL\pN]+`)
)

// Reply is the scripted model's part. Each step goes by what the tools returned.
// In the usual story, each line fits a row of 40 columns.
func Reply(request model.Request) (model.Reply, time.Duration) {
	var prompts int
	var results []model.Message
	for _, message := range request.Messages {
		switch message.Role {
		case "user":
			prompts++
			results = nil
		case "toolResult":
			results = append(results, message)
		}
	}
	asked := func(prompt string) bool { return slices.Equal(words(request.Prompt), words(prompt)) }
	if len(results) == 0 {
		text := "I'll read the code and run its tests."
		if !asked(Repair) && !asked(FollowUp) {
			text = "I am scripted, so I keep to my task whatever you write. " + text
		}
		return model.Reply{Text: text, Calls: readSource}, pace
	}
	switch last := results[len(results)-1]; {
	case last.IsError:
		return model.Reply{Text: fmt.Sprintf("I stop here, because %s failed: %s", last.Tool, lastLine(last.Text))}, pace
	case last.Tool != Test:
		return model.Reply{Calls: runTests}, pace
	// While the bug is there, any prompt but the follow-up gets the repair, however the turn before it ended.
	case asked(FollowUp) || prompts > 1 && !asked(Repair) && !strings.Contains(results[0].Text, buggy):
		return model.Reply{Text: explain(results[0].Text, last.Text)}, pace
	default:
		return repair(results[0].Text, last.Text, len(results) > 2), pace
	}
}

func repair(source, run string, edited bool) model.Reply {
	switch {
	case edited && passed(run):
		return model.Reply{Text: "Fixed: every check passes now."}
	case edited:
		return model.Reply{Text: "I added the multiplication, but the tests still fail (" + outcome(run) + "). My script knows no other repair."}
	case passed(run):
		return model.Reply{Text: "The tests already pass, so I changed nothing."}
	case !strings.Contains(source, buggy):
		return model.Reply{Text: "The tests fail (" + outcome(run) + "), but not from the one bug that my script knows. I changed nothing."}
	}
	return model.Reply{Text: "total() ignores each item's quantity.\nI'll multiply the price by it.", Calls: multiply}
}

func explain(source, run string) string {
	switch {
	case passed(run) && strings.Contains(source, fixed):
		return "I changed nothing, and the tests pass.\nA zero quantity adds nothing:\nits price times 0 is 0."
	case passed(run):
		return "I changed nothing, and the tests pass, so an item with a quantity of zero adds nothing. The code is not my repair."
	case strings.Contains(source, buggy):
		return "I changed nothing, and the tests fail (" + outcome(run) + "). A zero quantity should add nothing, but total() still adds its price."
	}
	return "I changed nothing, and the tests fail (" + outcome(run) + "). My script cannot tell why."
}

func words(text string) []string { return word.FindAllString(strings.ToLower(text), -1) }

func passed(run string) bool { return lastLine(run) == "exit 0" }

func outcome(run string) string { return cmp.Or(tally.FindString(run), lastLine(run)) }

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
