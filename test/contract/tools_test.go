package contract

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
)

// use has the model call a tool, and returns the stored result.
func (p *pi) use(tool, arguments string) value {
	p.t.Helper()
	p.run("Work", calls(tool, arguments), says("Done"))
	return p.call("get_entries", nil).at("entries.-2.message")
}

func (p *pi) write(name, content string) {
	p.t.Helper()
	p.must(p.Sandbox().WriteFile(name, []byte(content)))
}

const resultText = "content.0.text"

func TestAToolsEventsAndItsStoredResultAgree(t *testing.T) {
	p := shared(t)
	stored := p.use("bash", `{"command": "echo hi"}`)
	id := p.call("get_entries", nil).at("entries.-3.message.content.0.id").String()
	stored.has(t, "role", "toolResult", "toolCallId", id, "toolName", "bash", "isError", "false", resultText, "hi\n")
	p.nth(1, "tool_execution_end").has(t, "toolCallId", id, "isError", "false", "result."+resultText, "hi\n")
}

func TestBashUpdatesCarryAllOutputSoFar(t *testing.T) {
	p := shared(t)
	p.script(calls("bash", `{"command": "mkfifo gate; echo one; cat gate; tail -f /dev/null"}`))
	p.prompt("Work", "steer")
	shown := func(text string) func() bool {
		return func() bool {
			return strings.HasSuffix(column(p.seen("tool_execution_update"), "partialResult."+resultText), text)
		}
	}
	p.wait("the first line", shown("one\n"))
	p.write("gate", "two\n")
	p.wait("both lines", shown("one\ntwo\n"))
	p.call("abort", nil)
	p.nth(1, "tool_execution_end").has(t, "isError", "true", "result."+resultText, ".*\nCommand aborted")
}

func TestBashSaysWhenThereIsNoOutput(t *testing.T) {
	shared(t).use("bash", `{"command": "true"}`).has(t, resultText, `\(no output\)`)
}

func TestBashPutsItsExitCodeOnTheLastLine(t *testing.T) {
	shared(t).use("bash", `{"command": "echo no; exit 3"}`).has(t, "isError", "true", resultText, "no\n+Command exited with code 3")
}

func TestBashKeepsCutOutputInAFile(t *testing.T) {
	p := shared(t)
	result := p.use("bash", `{"command": "seq 3000"}`)
	result.has(t, "details.truncation.truncated", "true", resultText, `1001\n.*`)
	equal(t, "lines in the file", strings.Count(p.read(result.at("details.fullOutputPath").String()), "\n"), 3000)
}

func TestTheUsersShellCommandStreamsAndIsStoredAsItIsAnswered(t *testing.T) {
	p := shared(t)
	want := []string{"output", "hi\n", "exitCode", "3", "cancelled", "false", "truncated", "false"}
	p.call("bash", fields{"command": "echo hi; exit 3", "excludeFromContext": true}).has(t, want...)
	equal(t, "the events", column(p.seen(""), "type"), "bash_execution_update")
	p.nth(1, "bash_execution_update").has(t, "delta", "hi\n")
	p.call("get_entries", nil).at("entries.-1.message").has(t, append(want, "role", "bashExecution", "command", "echo hi; exit 3")...)
	p.run("Next", says("Yes"))
	equal(t, "sent to the model", strings.Contains(p.lastRequest().Text(), "exit 3"), false)
}

func TestTheUsersLongOutputIsCutAndKeptInAFile(t *testing.T) {
	p := shared(t)
	result := p.call("bash", fields{"command": "seq 3000"})
	result.has(t, "truncated", "true")
	equal(t, "lines in the file", strings.Count(p.read(result.at("fullOutputPath").String()), "\n"), 3000)
}

func TestAbortBashCancelsTheUsersCommand(t *testing.T) {
	p := shared(t)
	p.send("bash", fields{"command": "echo up; tail -f /dev/null"})
	p.nth(1, "bash_execution_update")
	p.call("abort_bash", nil)
	p.nth(1, "response").has(t, "data.cancelled", "true", "data.exitCode", "null", "data.output", "up\n")
}

func TestReadGivesBareLinesFromItsOffsetAndSaysHowToContinue(t *testing.T) {
	p := shared(t)
	p.write("read.txt", "a\nb\nc\nd\n")
	p.use("read", `{"path": "read.txt", "offset": 2, "limit": 2}`).has(t, resultText, `b\nc\n\n\[[^\n]* to continue\.\]`)
	p.write("long.txt", strings.Repeat("x\n", 3000))
	p.use("read", `{"path": "long.txt"}`).has(t, resultText, `(x\n)+\n\[[^\n]* to continue\.\]`)
}

// The companion learns what a path means by giving read an access check that finds nothing.
func TestReadShowsItsAccessCheckTheFileThatItWouldFind(t *testing.T) {
	p := own(t).start(fixture("locate.ts")...)
	for _, name := range []string{"@types/g.ts", "types/g.ts", "it’s.txt", "cafe\u0301.txt", "a b.txt", "1\u202fPM.txt"} {
		p.write(name, name)
	}
	p.write("~/home.txt", "at home")
	url := "file://" + p.Sandbox().Project() + "/a%20b.txt"
	for _, path := range []string{"@types/g.ts", "it's.txt", "caf\u00e9.txt", "a\u00a0b.txt", "1 PM.txt", "~/home.txt", url} {
		arguments := `{"path": "` + path + `"}`
		place := p.use("locate", arguments).at(resultText).String()
		equal(t, "the text of "+path, p.read(place), p.use("read", arguments).at(resultText).String())
	}
	p.use("locate", `{"path": "new's.txt"}`).has(t, resultText, p.Sandbox().Project()+"/new's.txt")
}

func TestReadNamesAnImage(t *testing.T) {
	p := shared(t)
	var picture bytes.Buffer
	p.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	p.write("dot.png", picture.String())
	p.use("read", `{"path": "dot.png"}`).has(t, resultText, "Read image file.*", "content.1.type", "image", "content.1.mimeType", "image/png")
}

func TestAnEditReportsADiffAPatchAndItsFirstLine(t *testing.T) {
	p := shared(t)
	p.write("edit.txt", "a\nb\nc\n")
	// Only an added line has its new number.
	p.use("edit", `{"path": "edit.txt", "edits": [{"oldText": "b", "newText": "x\ny"}]}`).at("details").has(t,
		"diff", ` 1 a\n-2 b\n\+2 x\n\+3 y\n 3 c`, "firstChangedLine", "2", "patch", `.*@@ -1,3 \+1,4 @@\n a\n-b\n\+x\n\+y\n c\n`)
}

func TestGrepIsOffUntilAnExtensionTurnsItOn(t *testing.T) {
	p := shared(t)
	p.run("Hi", says("Hello"))
	equal(t, "grep at first", slices.Contains(p.lastRequest().Tools, "grep"), false)
	p.prompt("/grep", "steer")
	p.run("Hi", says("Hello"))
	equal(t, "grep afterwards", slices.Contains(p.lastRequest().Tools, "grep"), true)
}

func TestGrepPrintsPathsFromTheFolderSearched(t *testing.T) {
	p := shared(t)
	p.prompt("/grep", "steer")
	p.write("src/deep/a.txt", "one\nneedle\n")
	p.use("grep", `{"pattern": "needle", "path": "src", "context": 1}`).has(t, resultText, `deep/a.txt-1- one\ndeep/a.txt:2: needle.*`)
	p.use("grep", `{"pattern": "e", "path": "src", "limit": 1}`).has(t, resultText, `deep/a.txt:1: one\n\n\[[^\n]*\]`)
	p.use("grep", `{"pattern": "needle", "path": "src/deep/a.txt"}`).has(t, resultText, `a.txt:2: needle`)
}

// This is why the harness finds a scenario's processes by their environment, and not by their group.
func TestBashRunsInAProcessGroupOfItsOwnWithPisEnvironment(t *testing.T) {
	p := shared(t)
	p.use("bash", `{"command": "kill -0 -- -$$ && echo $PIVI_E2E_SANDBOX"}`).has(t, resultText, p.Sandbox().Root()+"\n")
}
