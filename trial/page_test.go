package trial

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"pivi/test/browsertest"
	"pivi/trial/internal/task"
	"pivi/trial/internal/trialtest"
)

const (
	bug    = "sum += item.price;"
	repair = "sum += item.price * item.quantity;"

	// Each of the three failures is wider than 40 columns.
	failure = `ok   an empty cart
ok   one item
ok   two different items
FAIL three of the same item: expected 750, got 250
FAIL mixed quantities: expected 980, got 370
FAIL a zero quantity: expected 0, got 250
3 passed, 3 failed
exit 1`
)

// page is the trial's page in a real Chromium.
type page struct {
	*browsertest.Browser
	t *testing.T
}

func open(t *testing.T, host, token string) page {
	t.Helper()
	p := page{browsertest.Start(t), t}
	p.do(chromedp.Navigate("http://" + host + "/#" + token))
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: "granted",
		})
		return err
	}))
	return p
}

func (p page) do(action chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	browsertest.Run(p.t, p.Browser, action)
}

func (p page) value(expression string) string {
	p.t.Helper()
	return browsertest.Run(p.t, p.Browser, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
}

func (p page) has(expression, want string) {
	p.t.Helper()
	if got := p.value(expression); got != want {
		p.t.Errorf("%s is\n%s\nwant\n%s", expression, got, want)
	}
}

func (p page) click(id string) {
	p.t.Helper()
	p.do(chromedp.Click("#" + id + ":enabled"))
}

// says waits for an element to hold the text. A terminal's element holds only the rows that are in view.
func (p page) says(selector, text string) {
	p.t.Helper()
	p.Until(p.t, fmt.Sprintf(`document.querySelector(%q).textContent.replaceAll("\u00a0", " ").includes(%q)`, selector, text))
}

// enter replaces what a field holds, and presses Enter.
func (p page) enter(id, text string) {
	p.t.Helper()
	p.value(fmt.Sprintf(`((field) => { field.focus(); field.select() })(document.getElementById(%q))`, id))
	p.do(chromedp.KeyEvent(text + "\r"))
}

func (p page) connect() {
	p.t.Helper()
	p.click("connect")
	p.says("#status", "Ready for prompt 1 of 2")
}

func (p page) isSized(size string) {
	p.t.Helper()
	p.has(`import("/page/screen.js").then(({ terminal }) => terminal.cols + " by " + terminal.rows)`, size)
}

func (p page) copiesTheFailure() {
	p.t.Helper()
	p.value(`navigator.clipboard.writeText("nothing yet")`)
	p.says("#found", "Both are in the history, unchanged.")
	p.click("copy")
	p.says("#found", "Copied the selection.")
	p.has("navigator.clipboard.readText()", failure)
}

// ctrlCCopies presses Ctrl-C in the terminal, which must send the trial nothing.
func (p page) ctrlCCopies(want string) {
	p.t.Helper()
	const ctrl = 2
	p.value(`navigator.clipboard.writeText("nothing yet")`)
	p.value(`import("/page/screen.js").then(({ terminal }) => { window.sent = ""; terminal.onData((keys) => sent += keys); terminal.focus() })`)
	p.do(chromedp.KeyEvent("c", chromedp.KeyModifiers(ctrl)))
	p.has("JSON.stringify(sent)", `""`)
	p.has("navigator.clipboard.readText()", want)
}

const steps = `[...document.querySelectorAll(".steps li")].map((step) => step.dataset.progress + ": " + step.lastChild.textContent).join("; ")`

func TestTheWholeTrialInABrowser(t *testing.T) {
	server := newProgram(t)
	host, token := server.serve()
	p := open(t, host, token)
	p.connect()
	p.says(".xterm-rows", "[ready 1/2]")
	p.has(`document.querySelector("#prompt").value`, task.Repair)
	p.has("document.activeElement.id", "prompt")
	before := server.source()
	p.click("send")
	p.says("#status", "Ready for prompt 2 of 2")
	if after := server.source(); after == before || after != strings.Replace(before, bug, repair, 1) {
		t.Errorf("more or less than the multiplication differs:\n%s", after)
	}
	p.click("follow-up")
	p.click("send")
	p.says("#status", "Ended with exit 0. The copy is removed.")
	if left := server.folder.Copies(); len(left) > 0 {
		t.Errorf("the trial left %q", left)
	}
	p.has(steps, "done: Failed, edited, passed; done: Passed; done: The copy is removed")
	p.has(`document.querySelector("#send").disabled && document.querySelector("#prompt").placeholder`, "This trial is over. Each takes two prompts.")

	p.isSized("40 by 8")
	for i, name := range []string{"three of the same item", "mixed quantities", "a zero quantity"} {
		p.enter("query", "FAIL")
		p.says("#found", fmt.Sprintf("Match %d of 3.", i+1))
		p.says(".xterm-rows", "FAIL "+name)
	}
	p.enter("query", "6 passed, 0 failed")
	p.says("#found", "Match 1 of 2.")
	p.says(".xterm-rows", "6 passed, 0 failed")
	p.enter("query", "expected 750, got 250") // It wraps.
	p.says("#found", "Match 1 of 1.")
	p.enter("query", "turn 2 closed, total.mjs unchanged")
	p.says(".xterm-rows", "turn 2 closed, total.mjs unchanged")

	// In one go, since the search addon mends its own count a moment after a resize.
	p.enter("query", "FAIL")
	p.has(`import("/page/screen.js").then(async ({ terminal }) => {
		await terminal.resize(30, 8)
		document.querySelector("#next").click()
		terminal.resize(40, 8)
		return document.querySelector("#found").textContent
	})`, "Match 1 of 3.")

	// A search leaves a timer behind after a resize. Here it fires at once, and must spare the check's selection.
	p.has(`import("/page/screen.js").then(async ({ terminal }) => {
		const real = { setTimeout, clearTimeout }, timers = new Set()
		Object.assign(window, { setTimeout: (fire) => (timers.add(fire), fire), clearTimeout: (fire) => timers.delete(fire) })
		document.querySelector("#next").click()
		await terminal.resize(41, 8)
		document.querySelector("#check").click()
		Object.assign(window, real)
		timers.forEach((fire) => fire())
		return terminal.getSelection()
	})`, failure)

	p.click("check")
	p.copiesTheFailure()
	for _, size := range [][3]string{{"columns", "100", "100 by 8"}, {"columns", "21", "21 by 8"}, {"rows", "12", "21 by 12"}} {
		p.enter(size[0], size[1])
		p.isSized(size[2])
		p.copiesTheFailure()
	}
	p.says("#pass", "6 passed, 0 failed\nexit 0")

	p.do(chromedp.EmulateViewport(360, 700))
	p.do(chromedp.Reload())
	p.connect()
	p.has(`[document.documentElement, document.querySelector("#stage")].some((part) => part.scrollWidth > part.clientWidth)`, "false")
	p.click("check")
	p.says("#found", "No test run has failed so far.")
	if server.source() != before {
		t.Errorf("after a reload, the source is\n%s", server.source())
	}

	// In this second trial the edit fails, and then the tab is closed.
	server.setSource(before + "// " + bug)
	p.click("send")
	p.says("#status", "Ready for prompt 2 of 2")
	p.has(steps, "failed: Failed, tool error; current: Retest and explain; undefined: Remove the copy")
	p.click("check")
	p.says("#found", "no later run has passed")
	p.ctrlCCopies(failure)
	if complaints := p.Errors(t); len(complaints) > 0 {
		t.Errorf("the console has %q", complaints)
	}
	p.do(chromedp.Navigate("about:blank"))
	server.folder.AwaitEmpty()
}

func TestAWrongTokenAndACancelOnALivePage(t *testing.T) {
	server := newProgram(t)
	standIn := server.logIn()
	host, token := server.serve("--live")
	server.output.Await(t, task.LiveNotice, "Open ")
	p := open(t, host, "wrong")
	p.says(".notice", "costs allowance")
	p.click("connect")
	p.says("#status", "Refused: a wrong token")

	p.value(fmt.Sprintf("location.hash = %q", token))
	p.connect()
	p.says(".xterm-rows", "mine/usual")
	p.value(`document.querySelector("#prompt").value = "x".repeat(4097)`)
	p.click("send")
	p.says("#status", "Limit reached: 4096 characters a prompt.")
	if standIn.requests.Load() > 0 {
		t.Fatalf("sent before a prompt: %s", &standIn.bodies)
	}
	p.enter("prompt", "Hang")
	standIn.bodies.Await(t, "Hang")
	p.click("cancel")
	p.says("#status", "Ready for prompt 2 of 2")
	p.enter("prompt", "Run them")
	p.says("#status", "Ended with exit 0.")
	p.has(steps, "failed: Cancelled; failed: Failed; done: The copy is removed")
	p.click("copy")
	p.says("#found", "Copied the whole history.")
	trialtest.InOrder(t, p.value("navigator.clipboard.readText()"), task.LiveNotice, "> Hang\n", "That used up this prompt.", "> Run them\n", failure, "I saw exit 1")
}
