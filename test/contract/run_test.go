package contract

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pivi/harness"
)

func (p *pi) output() []byte {
	var all []byte
	for _, record := range p.Pis().All()[len(p.Pis().All())-1].Records() {
		if !record.ToPi {
			all = append(all, record.Line...)
		}
	}
	return all
}

func TestARunEndsWithAgentSettled(t *testing.T) {
	p := shared(t)
	p.run("Hi", says("Hello"))
	order := column(p.seen(""), "type")
	if !strings.HasPrefix(order, "agent_start") || !strings.HasSuffix(order, "message_end turn_end agent_end agent_settled") {
		t.Errorf("the events are %s", order)
	}
}

func TestARetryEndsTheAgentTwiceAndSettlesOnce(t *testing.T) {
	p := shared(t)
	p.run("Hi", harness.Reply{Failure: "overloaded"}, says("Hello"))
	equal(t, "agent_end events", len(p.seen("agent_end")), 2)
	equal(t, "agent_settled events", len(p.seen("agent_settled")), 1)
	p.nth(1, "auto_retry_start").has(t, "attempt", "1", "maxAttempts", `\d+`)
	p.nth(1, "auto_retry_end").has(t, "success", "true")
}

func TestUpdatesCarryDeltasAndNoMessage(t *testing.T) {
	p := shared(t)
	reply := calls("ls", `{}`)
	reply.Thinking = "Hm"
	reply.Text = "Look"
	p.run("Hi", reply, says(""))
	updates := p.seen("message_update")
	for _, update := range updates {
		update.has(t, "message", "null", "assistantMessageEvent.partial", "null")
	}
	updates[1].at("assistantMessageEvent").has(t, "type", "thinking_delta", "contentIndex", "0", "delta", "Hm")
	updates[4].at("assistantMessageEvent").has(t, "type", "text_delta", "contentIndex", "1", "delta", "Look")
	updates[6].at("assistantMessageEvent").has(t, "type", "toolcall_start", "contentIndex", "2", "toolName", "ls", "id", "tool.+")
	updates[7].at("assistantMessageEvent").has(t, "type", "toolcall_delta", "contentIndex", "2", "delta", "{}")
}

func TestADeltaCanEndInHalfAnEmoji(t *testing.T) {
	p := shared(t)
	p.run("Hi", says("elevenchars🙂"))
	equal(t, "an escaped lone surrogate", bytes.Contains(p.output(), []byte(`"elevenchars\ud83d"`)), true)
}

func TestALineSeparatorIsNotEscapedInARecord(t *testing.T) {
	p := shared(t)
	p.run("Hi", says("a\u2028b"))
	equal(t, "a raw U+2028", bytes.Contains(p.output(), []byte("a\u2028b")), true)
}

func TestAnExtensionsLogIsRedirectedButNotItsWrites(t *testing.T) {
	p := shared(t)
	p.prompt("/noise", "steer")
	equal(t, "noise before a record", bytes.Contains(p.output(), []byte(`written{"id":`)), true)
	equal(t, "the log on stdout", bytes.Contains(p.output(), []byte("logged")), false)
	p.wait("the log on stderr", func() bool { return strings.Contains(p.stderr(), "logged") })
}

func TestAProviderErrorEndsTheMessage(t *testing.T) {
	p := shared(t)
	p.run("Hi", harness.Reply{Text: "So", Failure: "invalid key"})
	p.call("get_entries", nil).at("entries.-1.message").has(t, "stopReason", "error", "errorMessage", "invalid key")
}

func TestAnAbortInsideArgumentsEndsTheMessageAndRunsNoTool(t *testing.T) {
	p := shared(t)
	p.hold("echo", calls("bash", `{"command": "echo never"}`))
	p.call("abort", nil)
	p.nth(1, "agent_settled")
	ended := p.seen("message_end")
	ended[len(ended)-1].at("message").has(t, "stopReason", "aborted", "content.0.type", "toolCall", "content.0.arguments.command", "echo")
	equal(t, "a tool event", strings.Contains(column(p.seen(""), "type"), "tool_execution"), false)
}

func TestASteerIsQueuedAheadOfAFollowUp(t *testing.T) {
	p := shared(t)
	p.hold("", says("1"), says("2"), says("3"))
	equal(t, "the disposition", p.prompt("Later", "followUp"), "queued")
	equal(t, "the disposition", p.prompt("Now", "steer"), "queued")
	p.nth(2, "queue_update").has(t, "steering", `\["Now"\]`, "followUp", `\["Later"\]`)
	p.must(p.Model().Release(t.Context()))
	p.nth(1, "agent_settled")
	equal(t, "the messages", p.said(), "Begin Now Later")
	p.nth(4, "queue_update").has(t, "steering", `\[\]`, "followUp", `\[\]`)
}

func TestAbortLeavesTheQueueToTheNextRun(t *testing.T) {
	p := shared(t)
	p.hold("1", says("12"))
	p.prompt("Queued", "steer")
	p.call("abort", nil)
	p.nth(1, "agent_settled")
	p.call("get_state", nil).has(t, "pendingMessageCount", "1", "isStreaming", "false")
	p.run("Next", says("3"))
	equal(t, "the messages", p.said(), "Begin Next Queued")
}

func TestClearQueueReturnsTheTextsAndLetsAbortEndTheRun(t *testing.T) {
	p := shared(t)
	p.hold("1", says("12"))
	p.prompt("Now", "steer")
	p.prompt("Later", "followUp")
	p.call("clear_queue", nil).has(t, "steering", `\["Now"\]`, "followUp", `\["Later"\]`)
	p.call("abort", nil)
	p.nth(1, "agent_settled")
	equal(t, "the messages", p.said(), "Begin")
}

func TestOnlyPromptTakesAnExtensionCommandDuringARun(t *testing.T) {
	p := shared(t)
	p.hold("", says("1"))
	for _, command := range []string{"steer", "follow_up"} {
		if _, err := p.try(command, fields{"message": "/echo no"}); err == nil {
			t.Errorf("%s took an extension command", command)
		}
	}
	equal(t, "the disposition", p.prompt("/echo yes", "followUp"), "handled")
	p.nth(1, "extension_ui_request").has(t, "method", "notify", "message", "yes", "notifyType", "warning")
	p.call("abort", nil)
}

func TestAHandledPromptStartsNoRun(t *testing.T) {
	p := shared(t)
	equal(t, "the disposition", p.prompt("/echo hi", "steer"), "handled")
	p.call("get_state", nil).has(t, "isStreaming", "false")
	equal(t, "the events", column(p.seen(""), "type"), "extension_ui_request")
}

func TestACommandsNameEndsOnlyAtASpace(t *testing.T) {
	p := shared(t)
	p.run("/echo\nhi", says("What?"))
	equal(t, "the model's prompt", p.lastRequest().Prompt, "/echo\nhi")
}

func TestAnExtensionsErrorIsAnEvent(t *testing.T) {
	p := shared(t)
	p.prompt("/throw", "steer")
	p.nth(1, "extension_error").has(t, "error", "the command broke", "extensionPath", ".*throw.*|.*probe.*")
}

func (p *pi) answer(dialog value, with fields) {
	p.t.Helper()
	with["id"] = dialog.at("id").String()
	p.send("extension_ui_response", with)
}

func TestDialogsTakeTheirAnswersById(t *testing.T) {
	p := shared(t)
	p.send("prompt", fields{"message": "/quiz"})
	for i, step := range []struct {
		asked  []string
		answer fields
	}{
		{[]string{"method", "select", "title", "Fruit", "options.1", "pear"}, fields{"value": "pear"}},
		{[]string{"method", "confirm", "message", "Really"}, fields{"confirmed": true}},
		{[]string{"method", "input", "title", "Name"}, fields{"cancelled": true}},
		{[]string{"method", "editor", "prefill", "Dear"}, fields{"value": "Dear you"}},
	} {
		dialog := p.nth(i+1, "extension_ui_request")
		dialog.has(t, step.asked...)
		p.answer(dialog, step.answer)
	}
	p.nth(5, "extension_ui_request").has(t, "message", `\["pear",true,null,"Dear you"\]`)
	p.nth(1, "response").has(t, "data.disposition", "handled")
}

func TestAbortWaitsForTheDialogsOfParallelTools(t *testing.T) {
	p := shared(t)
	p.script(harness.Reply{Calls: slices.Repeat(calls("ask", "{}").Calls, 2)})
	p.prompt("Ask", "steer")
	p.nth(2, "extension_ui_request")
	p.send("abort", nil)
	p.call("get_state", nil).has(t, "isStreaming", "true")
	equal(t, "responses to abort", len(p.seen("response")), 0)
	for _, dialog := range p.seen("extension_ui_request") {
		p.answer(dialog, fields{"cancelled": true})
	}
	p.nth(1, "response").has(t, "command", "abort")
	equal(t, "the requests", column(p.seen("extension_ui_request"), "method"), "confirm confirm")
}

func TestANoteReachesOnlyTheModelAndItsEntryFollowsTheNewestMessage(t *testing.T) {
	p := own(t).start(fixture("annotate.ts")...)
	p.run("Go", calls("bash", `{"command": "true"}`), says("Yes"))
	const note = "user mark assistant toolResult mark; the same times: true"
	sent := p.lastRequest().Messages
	equal(t, "the last message sent", sent[len(sent)-1].Text, note)
	equal(t, "the entry sent", strings.Contains(p.lastRequest().Text(), "out of sight"), false)
	equal(t, "the note stored", strings.Contains(p.read(p.sessionFile()), note), false)
	equal(t, "the note sent to the client", bytes.Contains(p.output(), []byte(note)), false)
}

func TestCompactionAnnouncesWhatItStores(t *testing.T) {
	p := shared(t)
	p.run("One", says("1"))
	p.run("A second prompt, which is long enough to be kept", says(""))
	p.script(says("The gist"))
	p.call("compact", nil)
	p.nth(1, "compaction_start").has(t, "reason", "manual")
	result := p.nth(1, "compaction_end").at("result")
	result.has(t, "summary", ".*The gist.*", "tokensBefore", `\d+`)
	p.call("get_entries", nil).at("entries.-1").has(t,
		"type", "compaction", "summary", ".*The gist.*", "tokensBefore", result.at("tokensBefore").String())
	equal(t, "entry_appended events", len(p.seen("entry_appended")), 0)
}

func TestAPromptDuringCompactionIsRefused(t *testing.T) {
	p := shared(t)
	p.run("One", says("1"))
	p.run("A second prompt, which is long enough to be kept", says(""))
	p.Model().Hold("")
	p.script(says("The gist"))
	p.send("compact", nil)
	p.wait("the call for a summary", func() bool {
		streams, _ := p.Model().Streams()
		return len(streams) == 1 && streams[0].Held
	})
	if _, err := p.try("prompt", fields{"message": "Meanwhile", "streamingBehavior": "steer"}); err == nil {
		t.Error("the prompt was acknowledged")
	}
	p.Model().ReleaseOldest()
	p.nth(1, "response").has(t, "command", "compact", "success", "true")
}
