package demo

import (
	"encoding/json"
	"slices"
	"strings"

	"pivi/internal/pi/model"
)

const (
	cue       = "fix it"
	buggyLine = "    sum += item.price;"
	fixedText = "    // An item with no quantity counts once.\n" +
		"    const quantity = item.quantity ?? 1;\n" +
		"    sum += item.price * quantity;"

	offScript = "The model in this demo is scripted, so I have no answer to that. Neovim, Pi and pivi are real. Try:\n\n" +
		"- `fix it`, to watch me repair `cart.js`\n" +
		"- `!node cart.test.js`, to run the tests yourself\n" +
		"- `za` on a tool call up here, or `g?` for all keys"
)

var (
	runTests = []model.Call{{Tool: "bash", Arguments: `{"command":"node cart.test.js"}`}}
	readCart = []model.Call{{Tool: "read", Arguments: `{"path":"cart.js"}`}}
)

// play is the model's part. It goes by what the tools returned, since the user may have changed anything.
func play(request model.Request) model.Reply {
	asked, results := turn(request.Messages)
	// A request for a summary quotes the cue too, but offers no tools.
	if !strings.Contains(strings.ToLower(asked), cue) || !slices.Contains(request.Tools, "edit") {
		return model.Reply{Text: offScript}
	}
	if len(results) == 0 {
		return model.Reply{Thinking: "A failing test will show where to look.", Text: "I'll run the tests first.", Calls: runTests}
	}
	switch last := results[len(results)-1]; {
	case len(results) == 1 && last.IsError:
		return model.Reply{Text: "A test fails. Let me read the code.", Calls: readCart}
	case len(results) == 1:
		return model.Reply{Text: "The saved file passes. Your buffer may differ, so I'll read that.", Calls: readCart}
	case last.Tool == "read" && strings.Contains(last.Text, buggyLine):
		return model.Reply{Text: "`total` adds each price once, whatever the **quantity**.", Calls: editCart()}
	case last.Tool == "read":
		return model.Reply{Text: "The one bug that my script knows is not in `cart.js` now. Press `u` there until it is back, then say `fix it`."}
	case last.Tool == "edit" && last.IsError:
		return model.Reply{Text: "The edit was refused, so your text is as you left it. Say `fix it` and I'll try again."}
	case last.Tool == "edit":
		return model.Reply{Calls: runTests}
	case last.IsError:
		return model.Reply{Text: "I made my edit, but a test still fails, and my script ends here. `:Pi output` shows why."}
	}
	return model.Reply{Text: "The tests pass: each price now counts **quantity** times. I edited your buffer, so one `u` in `cart.js` takes it back."}
}

// turn returns the user's newest message, and the tool results since.
func turn(messages []model.Message) (asked string, results []model.Message) {
	for _, message := range messages {
		if message.Role == "toolResult" {
			results = append(results, message)
		} else if message.Role == "user" && !strings.HasPrefix(message.Text, "<editor>") { // pivi's note of the cursor
			asked = message.Text
			results = nil
		}
	}
	return asked, results
}

// editCart names the path first and the new text last, the order in which ghost text can show.
func editCart() []model.Call {
	before, _ := json.Marshal(buggyLine) // A string always encodes.
	after, _ := json.Marshal(fixedText)
	return []model.Call{{
		Tool:      "edit",
		Arguments: `{"path":"cart.js","edits":[{"oldText":` + string(before) + `,"newText":` + string(after) + `}]}`,
	}}
}
