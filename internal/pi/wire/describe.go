package wire

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pivi/internal/pi/model"
)

// toolImages opens the message in which Pi sends a tool's images to Chat Completions, whose results cannot have any.
const toolImages = "Attached image(s) from tool result:"

const (
	roleUser   = "user"
	roleSystem = "system"
	roleResult = "toolResult"
)

// describe fills a request in from what has arrived.
func (p payload) describe(request *model.Request, from origin) {
	request.Model = p.Model
	if from.Provider != "" {
		request.Model = model.Model{Provider: from.Provider, ID: p.Model}.Name()
	}
	p.describeTools(request)
	system := slices.Concat(p.System, p.Instructions)
	tools := map[string]string{}
	var prompts []string
	for _, turn := range turns(slices.Concat(p.Messages, p.Input)) {
		message := messageOf(turn, tools)
		if message.Role == roleSystem && len(request.Messages) == 0 {
			system = append(system, turn)
			continue
		}
		if message.Role == roleUser && !strings.HasPrefix(message.Text, toolImages) {
			prompts = append(prompts, message.Text)
		}
		request.Messages = append(request.Messages, message)
	}
	request.System = part{Content: system}.text(asWritten)
	if from.PromptAt < 0 || from.PromptAt >= len(prompts) {
		from.PromptAt = max(0, len(prompts)-1)
	}
	request.Prompt = strings.Join(prompts[from.PromptAt:], "\n")
}

// turns takes the results out of Anthropic's user messages, so that each is a message, as in Pi.
func turns(messages parts) (all parts) {
	for _, message := range messages {
		var rest parts
		for _, block := range message.Content {
			if block.answers() == "" {
				rest = append(rest, block)
			} else {
				all = append(all, block)
			}
		}
		if len(rest) > 0 || len(message.Content) == 0 {
			message.Content = rest
			all = append(all, message)
		}
	}
	return all
}

// messageOf notes the tool of each call by its id, since a result does not name it.
func messageOf(turn part, tools map[string]string) model.Message {
	message := model.Message{Role: cmp.Or(turn.Role, "assistant"), Text: turn.text(asWritten), Digest: digest(turn), IsError: turn.IsError}
	switch {
	case turn.answers() != "":
		message.Role = roleResult
		message.Tool = tools[turn.answers()]
	case turn.Role == "developer":
		message.Role = roleSystem
	case turn.Type == "text":
		message.Role = roleUser
	}
	for _, each := range slices.Concat(parts{turn}, turn.Content, turn.ToolCalls) {
		if each.isCall() {
			tools[cmp.Or(each.CallID, each.ID)], _ = each.call()
			message.Plain = turn.text(model.Plainly)
		}
	}
	return message
}

func (p payload) describeTools(request *model.Request) {
	var declarations []string
	for _, declaration := range p.Tools {
		var named part
		var whole object
		_ = json.Unmarshal(declaration, &named) // What is no object has no name, and is listed as that.
		_ = json.Unmarshal(declaration, &whole)
		delete(whole, "cache_control")
		tool, _ := named.call()
		request.Tools = append(request.Tools, cmp.Or(tool, named.Type))
		request.ToolDigests = append(request.ToolDigests, digest(whole))
		declarations = append(declarations, model.Plainly(string(declaration)))
	}
	request.Declarations = strings.Join(declarations, "\n")
}

func asWritten(text string) string { return text }

func digest(value any) string {
	encoded, _ := json.Marshal(value) // It was decoded from JSON.
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}
