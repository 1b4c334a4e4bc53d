package trial

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"pivi/trial/internal/task"
	"pivi/trial/internal/trialtest"
)

// resize steps through the widths with no pause, as a held arrow key does.
func (p page) resize(widths ...int) {
	p.t.Helper()
	p.value(fmt.Sprintf(`%q.match(/\d+/g).forEach((width) => {
		const field = document.querySelector("#columns")
		field.value = width
		field.dispatchEvent(new Event("change"))
	})`, fmt.Sprint(widths)))
}

// copied presses Copy, and returns the clipboard.
func (p page) copied() string {
	p.t.Helper()
	p.value(`document.querySelector("#found").textContent = ""`)
	p.click("copy")
	p.says("#found", "Copied")
	return p.value("navigator.clipboard.readText()")
}

func (p page) typeInTerminal(keys string) {
	p.t.Helper()
	p.do(chromedp.Click(".xterm-screen"))
	p.do(chromedp.KeyEvent(keys))
}

func TestResizesLeaveTheHistoryWhole(t *testing.T) {
	server := newProgram(t)
	standIn := server.logIn()
	host, token := server.serve("--live")
	p := open(t, host, token)
	p.connect()
	p.says(".xterm-rows", task.Repair)
	// The key's echo is drawn for 40 columns, and the terminal narrows before it has read it.
	p.value(`import("/page/screen.js").then(({ terminal }) => new Promise((narrowed) => {
		terminal.write = (echo) => {
			delete terminal.write
			document.querySelector("#columns").value = 20
			document.querySelector("#size").requestSubmit()
			terminal.write(echo, narrowed)
		}
		terminal.input("\x05")
	}))`)
	p.says(".xterm-rows", "> …its tests pass.")
	p.resize(40)
	p.enter("rows", "4")
	p.enter("prompt", "Dictate")

	var sentence strings.Builder
	for _, piece := range []struct {
		text   string
		widths []int
	}{
		{"It narrows in mid-sentence, [1]", []int{20}},
		{" and then it widens [2]", []int{70}},
		{" full.[3]", []int{21}}, // That fills three rows exactly.
		{"柿と栗と桃と梨と柿と栗と桃と梨と柿と栗と桃と梨 [4]", []int{20, 33, 27, 200, 25}},
		{" and it is taller than the terminal [5]", []int{20}},
	} {
		sentence.WriteString(piece.text)
		standIn.dictation <- piece.text
		p.says(".xterm-rows", piece.text[len(piece.text)-len("[1]"):])
		p.resize(piece.widths...)
	}
	close(standIn.dictation)
	p.says("#status", "Ready for prompt 2 of 2")
	trialtest.InOrder(t, p.copied(), "[ready 1/2]\n── turn 1 ──\n> Dictate\n\n"+sentence.String()+"\n\n── turn 1 closed")
}

func TestAnyWordsAfterACancelRepair(t *testing.T) {
	server := newProgram(t)
	host, token := server.serve()
	p := open(t, host, token)
	p.connect()
	before := server.source()
	server.setSource(endless)
	p.click("send")
	server.folder.AwaitTestRun()
	p.click("cancel")
	p.says("#status", "Ready for prompt 2 of 2")
	server.setSource(before)
	p.enter("prompt", "Please go on and fix the bug.")
	p.says("#status", "Ended with exit 0.")
	trialtest.InOrder(t, p.copied(), "Cancelled.", "> Please go on", failure, "+ "+repair, "6 passed, 0 failed", "Fixed:", "total.mjs changed")
}

func TestCopySaysWhatItCopies(t *testing.T) {
	const label = `((copy) => copy.textContent + (copy.disabled ? ", disabled" : ""))(document.querySelector("#copy"))`
	host, token := newProgram(t).serve()
	p := open(t, host, token)
	p.has(label, "Copy history, disabled")
	p.connect()
	p.says(".xterm-rows", task.Repair)
	p.enter("query", "scripted")
	p.says("#found", "Match 1 of 1.")
	p.has(label, "Copy history")
	trialtest.InOrder(t, p.copied(), task.ScriptedNotice, "[ready 1/2]")

	// Chosen with the mouse, the same word is a selection. The second time, xterm.js reports no change.
	for range 2 {
		p.doubleClickCell(0, strings.Index(task.ScriptedNotice, "model"))
		p.has(label, "Copy selection")
		if got := p.copied(); got != "model" {
			t.Errorf("copied %q, and not the selected word", got)
		}
		p.enter("query", "model")
		p.has(label, "Copy history")
	}
	p.doubleClickCell(0, strings.Index(task.ScriptedNotice, "model"))
	p.resize(41)
	p.has(label, "Copy history")
}

func (p page) doubleClickCell(row, column int) {
	p.t.Helper()
	var x, y float64
	_, err := fmt.Sscan(p.value(fmt.Sprintf(`import("/page/screen.js").then(({ terminal }) => {
		const screen = document.querySelector(".xterm-screen")
		screen.scrollIntoView({ block: "nearest" })
		const { left, top, width, height } = screen.getBoundingClientRect()
		return (left + %d.5 * width / terminal.cols) + " " + (top + %d.5 * height / terminal.rows)
	})`, column, row)), &x, &y)
	trialtest.Must(p.t, err)
	p.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
}

func TestSendTakesTheTerminalsPromptAndQuitEndsTheTrial(t *testing.T) {
	const quit = "You quit the trial. The copy is removed."
	server := newProgram(t)
	host, token := server.serve()
	p := open(t, host, token)
	p.connect()
	server.setSource(endless)
	p.typeInTerminal(" NOW") // xterm.js would take a small letter twice from chromedp, which ignores preventDefault.
	p.click("send")
	server.folder.AwaitTestRun()
	p.click("cancel")
	p.says(".xterm-rows", task.FollowUp)
	p.click("send")
	p.says("#status", "Pi is working on prompt 2 of 2")
	server.folder.AwaitTestRun()
	p.click("quit")
	p.says("#status", quit)
	if copies, processes := server.folder.Copies(), server.folder.Processes(""); len(copies)+len(processes) > 0 {
		t.Errorf("Quit left the folders %q and the processes %v", copies, processes)
	}
	trialtest.InOrder(t, p.copied(), "> "+task.Repair+" NOW\n", "> "+task.FollowUp+"\n", "turn 2 closed", "The copy is removed.")
	p.has(`document.querySelector("#quit").disabled`, "true")

	p.do(chromedp.Reload())
	p.has(`document.querySelector("#quit").disabled`, "true")
	p.connect()
	p.typeInTerminal(strings.Repeat("\b", len(task.Repair)))
	p.click("send")
	p.says("#status", "Write a prompt first.")
	p.has(`document.querySelector("#send").disabled`, "false")
	p.click("quit")
	p.says("#status", quit)
}
