package contract

import (
	"strings"
	"testing"
)

func TestAToolResultHandlerAmendsWhatIsSentAndStored(t *testing.T) {
	p := own(t).start(fixture("amend.ts")...)
	p.use("write", `{"path": "a.txt", "content": "a"}`).has(t, "content.1.text", "write", "details.amended", "true")
	p.nth(1, "tool_execution_end").has(t, "result.content.1.text", "write", "result.details.amended", "true")
}

func TestASequentialToolEndsBeforeTheNextCallBegins(t *testing.T) {
	p := own(t).start(fixture("amend.ts")...)
	reply := calls("alone", `{}`)
	reply.Calls = append(reply.Calls, calls("bash", `{"command": "true"}`).Calls...)
	p.run("Work", reply, says("Done"))
	p.nth(1, "tool_execution_end").has(t, "toolName", "alone", "result.content.1.text", "alone")
}

func TestAResultKeepsAFieldThatIsAddedAtItsEndOnceEveryCallHasEnded(t *testing.T) {
	p := own(t).start(fixture("late-field.ts")...)
	reply := calls("bash", `{"command": "true"}`)
	reply.Calls = append(reply.Calls, calls("ls", `{}`).Calls...)
	p.run("Work", reply, says("Done"))
	var results []value
	for _, entry := range p.entries() {
		if entry.at("message.role").String() == "toolResult" {
			results = append(results, entry)
		}
	}
	equal(t, "the calls that had ended", column(results, "message.ended"), "2 2")
	equal(t, "the tools", column(results, "message.toolName"), "bash ls")
	results[0].has(t, "message.content.1.text", "added")
	if sent := p.lastRequest().Text(); !strings.Contains(sent, "added") {
		t.Errorf("the model was not sent the added text: %s", sent)
	}
}
