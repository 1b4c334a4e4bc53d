package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pivi/cmd/pivi-e2e/internal/record/rebuild"
	"pivi/internal/pi/sessionfile"
)

type kind int

const (
	prompted kind = iota
	replied
	// commanded is a shell command of the user's.
	commanded
	compacted
	// injected is a message that an extension gave the model.
	injected
	// remarked is something that has no step.
	remarked
)

// event is something that happened in the session.
type event struct {
	kind kind
	text string
	// remarks say what of it is lost.
	remarks []string
	// time is when a prompt was sent, or the last of a reply's calls ended.
	time float64

	// The rest is a reply's.
	thinking, stop, failure string
	model, level            string
	calls                   []*call
	turn                    rebuild.Turn
}

// call is a tool call with its result.
type call struct {
	tool, arguments string
	result, diff    string
	failed          bool
	// inexact means that a real run could not give the result as it stands here.
	inexact bool
	// detailed means that the result had details, which only a real run gives again.
	detailed bool
	remarks  []string

	// runs means that the tool really does, and blocked that an extension is to stop it.
	runs, blocked bool
	file          *rebuild.Call
}

// conversation is a session's current branch.
type conversation struct {
	name   string
	events []*event
	// earlier are the events that --last leaves out. They may still give a secret away.
	earlier []*event
	remarks []string
}

type listener struct {
	conversation
	level string
	// open has the calls of the newest reply that have no result yet, by their ids.
	open     map[string][]*call
	reply    *event
	failures map[string]bool
	seen     map[string]bool
}

func converse(session *sessionfile.Session, last int) *conversation {
	l := listener{conversation: conversation{name: session.Name}, failures: map[string]bool{}, seen: map[string]bool{}}
	if session.OffBranch > 0 {
		l.remarks = append(l.remarks, fmt.Sprintf("%d message(s) on other branches of the session's tree are left out.", session.OffBranch))
	}
	if len(session.Damaged) > 0 {
		l.remarks = append(l.remarks, fmt.Sprintf("The session is damaged in line %d, and what was lost there is left out.", session.Damaged[0]))
	}
	for _, entry := range session.Branch {
		l.entry(entry)
	}
	for at := len(l.events) - 1; at >= 0 && last > 0; at-- {
		if l.events[at].kind != prompted {
			continue
		}
		if last--; last == 0 && slices.ContainsFunc(l.events[:at], func(e *event) bool { return e.kind == prompted }) {
			l.earlier, l.events = l.events[:at], l.events[at:]
			l.remarks = append(l.remarks, "The earlier prompts are left out, as --last asks.")
		}
	}
	return &l.conversation
}

func (l *listener) add(e *event) { l.events = append(l.events, e) }

// remark tells of each thing once, since an extension may store an entry at every turn.
func (l *listener) remark(format string, values ...any) {
	if text := fmt.Sprintf(format, values...); !l.seen[text] {
		l.seen[text] = true
		l.add(&event{kind: remarked, remarks: []string{text}})
	}
}

func (l *listener) entry(entry sessionfile.Entry) {
	switch entry.Type {
	case "message":
		l.message(entry.Message)
		l.failures[entry.ID] = entry.Message.StopReason == "error"
	case "thinking_level_change":
		l.level = entry.ThinkingLevel
	case "compaction":
		l.add(&event{kind: compacted, text: entry.Summary})
	case "custom_message":
		l.message(sessionfile.Message{Role: "custom", CustomType: entry.CustomType, Content: entry.Content})
	case "branch_summary":
		l.remark("The summary of a branch that the user left is not sent to the model.")
	case "custom":
		l.remark("An extension stored entries of the type %q. Only that extension can store them again.", entry.CustomType)
	case "context_edit":
		// Pi itself takes out a reply that it tries again.
		if !l.failures[entry.TargetID] {
			l.remark("An earlier message was changed or hidden for the model. Here it stays as it was.")
		}
	case "model_change", "session_info", "label", "usage":
	default:
		l.remark("Entries of the unknown type %q are left out.", entry.Type)
	}
}

func (l *listener) message(message sessionfile.Message) {
	switch message.Role {
	case "user":
		l.prompt(message)
	case "assistant":
		l.answer(message)
	case "toolResult":
		l.result(message)
	case "bashExecution":
		l.add(&event{kind: commanded, text: message.Command})
	case "custom", "hookMessage":
		l.remark("An extension sent messages of the type %q. Only that extension can send them again.", message.CustomType)
		l.add(&event{kind: injected, text: message.Content.Text("\n\n")})
	case "system":
	default:
		l.remark("Messages of the unknown role %q are left out.", message.Role)
	}
}

func (l *listener) prompt(message sessionfile.Message) {
	prompt := &event{kind: prompted, text: message.Content.Text("\n\n"), time: message.Timestamp}
	if len(message.Content.Of("image")) > 0 {
		prompt.remarks = append(prompt.remarks, "A prompt's images are left out.")
	}
	switch {
	case strings.TrimSpace(prompt.text) == "":
		prompt.text = "(no text)"
	case strings.HasPrefix(prompt.text, `<skill name="`):
		prompt.remarks = append(prompt.remarks, "A skill is sent as Pi expanded it, and not as its command.")
	case strings.HasPrefix(strings.TrimSpace(prompt.text), "!"):
		prompt.remarks = append(prompt.remarks, `A prompt begins with "!". It is text in RPC mode, but Pi's terminal and pivi would run it.`)
	}
	l.add(prompt)
}

func (l *listener) answer(message sessionfile.Message) {
	reply := &event{
		kind: replied, text: message.Content.Text("\n\n"), stop: message.StopReason, failure: message.ErrorMessage,
		model: message.Provider + "/" + message.Model, level: l.level,
	}
	for _, block := range message.Content.Of("thinking") {
		reply.thinking += block.Thinking + "\n\n"
	}
	l.reply, l.open = reply, map[string][]*call{}
	l.add(reply)
	calls := message.Content.Of("toolCall")
	switch {
	case reply.stop == "error" && (reply.text != "" || len(calls) > 0):
		reply.remarks = append(reply.remarks, "What the model had written before a provider's error is left out.")
	case reply.stop == "aborted" && len(calls) > 0:
		reply.remarks = append(reply.remarks, "The calls of an aborted reply, which never ran, are left out.")
	case reply.stop == "length":
		reply.remarks = append(reply.remarks, "A reply that met the limit of tokens ends here as any other does.")
	}
	if reply.stop == "error" || reply.stop == "aborted" {
		return
	}
	for _, block := range calls {
		made := &call{
			tool: cmp.Or(strings.TrimSpace(block.Name), "unnamed"), arguments: string(block.Arguments),
			result: "The session has no result of this call.", failed: true, inexact: true,
			remarks: []string{"A call has no result in the session, and fails here."},
		}
		if !strings.HasPrefix(made.arguments, "{") {
			made.arguments = "{}"
		}
		reply.calls = append(reply.calls, made)
		l.open[block.ID] = append(l.open[block.ID], made)
	}
}

func (l *listener) result(message sessionfile.Message) {
	waiting := l.open[message.ToolCallID]
	if len(waiting) == 0 {
		l.remark("A result that belongs to no call is left out.")
		return
	}
	l.open[message.ToolCallID] = waiting[1:]
	l.reply.time = max(l.reply.time, message.Timestamp)
	var details struct{ Diff string }
	_ = json.Unmarshal(message.Details, &details) // Each tool has details of its own.
	answered := waiting[0]
	answered.result, answered.diff, answered.failed = message.Content.Text("\n"), details.Diff, message.IsError
	answered.inexact, answered.remarks = false, nil
	answered.detailed = !slices.Contains([]string{"", "null", "{}"}, string(message.Details))
	if len(message.Content.Of("image")) > 0 {
		answered.inexact, answered.remarks = true, []string{"An image in a tool's result is left out."}
	}
}

func (c *conversation) size() (bytes int) {
	for _, e := range c.events {
		bytes += len(e.text) + len(e.thinking)
		for _, call := range e.calls {
			bytes += len(call.arguments) + len(call.result)
		}
	}
	return bytes
}
