package contract

import "testing"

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
