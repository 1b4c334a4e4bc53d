package report

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"pivi/internal/term/screen"
	"pivi/internal/trace"
	"pivi/test/browsertest"
)

// traceSaying has the text wherever a trace can hold one.
func traceSaying(text string) []byte {
	var screens []trace.Screen
	for _, shown := range []string{"first " + text, "second " + text} {
		frame := screen.Frame{Rows: [][]screen.Cell{nil}}
		for _, r := range shown {
			frame.Rows[0] = append(frame.Rows[0], screen.Cell{Text: string(r)})
		}
		screens = append(screens, trace.Screen{SVG: frame.SVG(), Text: shown})
	}
	parts := []trace.Part{{Label: text, Text: text}}
	entries := []trace.Entry{{At: 5, Title: text, Summary: text, Parts: parts}, {At: 15, Title: "second", Parts: parts}}
	return (&trace.Trace{
		Steps: []trace.Step{
			{Keyword: "When ", Text: text, Argument: text, Status: "pass", End: 10},
			{Keyword: "Then ", Text: "it fails", Status: "fail", Start: 10, End: 20, Screen: 1},
			{Keyword: "And ", Text: "no more", Status: "skipped", Start: 20, End: 20, Screen: -1},
		},
		Screens: screens, Requests: entries, Records: entries, Events: entries, Stderr: parts,
		Processes: []trace.Process{{Pid: 2, Parent: 1, Command: text}, {Pid: 3, Parent: 2, Command: "child"}},
	}).Pack()
}

type pageTest struct {
	*testing.T
	*browsertest.Browser
}

func (p pageTest) open(result Result, hash string) {
	p.Helper()
	p.Open(p, filepath.Join(savedIn(p, result), pageFile), hash)
	p.Until(p, `document.querySelector("main")`)
}

func (p pageTest) do(action chromedp.Action[chromedp.Void]) {
	p.Helper()
	browsertest.Run(p, p.Browser, action)
}

func (p pageTest) value(expression string) string {
	p.Helper()
	return browsertest.Run(p, p.Browser, chromedp.Evaluate[string]("String("+expression+")"))
}

func (p pageTest) is(expression, want string) {
	p.Helper()
	if got := p.value(expression); got != want {
		p.Errorf("%s = %q, want %q", expression, got, want)
	}
}

func (p pageTest) shows(selector string, want ...string) {
	p.Helper()
	got := browsertest.Run(p, p.Browser, chromedp.Evaluate[[]string](fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent)`, selector)))
	if !slices.Equal(got, want) {
		p.Errorf("%s: %s", selector, cmp.Diff(want, got))
	}
}

func (p pageTest) awaitTitle(title string) {
	p.Helper()
	p.Until(p, fmt.Sprintf("document.title.startsWith(%q)", title))
}

// leave does what leads to another view, and waits for that view.
func (p pageTest) leave(action chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.value(`window.left = document.querySelector("main")`)
	p.do(action)
	p.Until(p, `![null, window.left].includes(document.querySelector("main"))`)
}

func script(statement string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := chromedp.Evaluate[bool](statement+", true")(ctx, target)
		return err
	})
}

func (p pageTest) await(promise string) {
	p.Helper()
	browsertest.Run(p, p.Browser, chromedp.Evaluate[bool](promise+".then(() => true)", chromedp.EvalAwaitPromise))
}

// insertText is a paste, which takes one round trip where typing takes three for each letter.
func insertText(text string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.InsertText, input.InsertTextParams{Text: text})
		return err
	})
}

func mixedRun() Result {
	return Result{
		Goals: []Goal{{Number: 1, Title: "Calm", Total: 1}, {Number: 2, Title: "Storm", Total: 2}, {Number: 3, Title: "Absent", Total: 1}},
		Scenarios: []Scenario{
			{Name: "passes", Location: "a.feature:1", Goals: []int{1}, Status: Pass, Tags: []string{"@quick"}},
			{
				Name: "fails", Location: "b.feature:1", Goals: []int{2}, Status: Fail, Trace: traceSaying("x"),
				Error: "after 1s: expected a cat\nseen: \n  | a\n  | dog", Rerun: "pivi-e2e b.feature:1",
			},
			{Name: "leaks", Location: "b.feature:9", Goals: []int{2}, Status: Pass, Round: 2},
			{Name: "aimless", Location: "c.feature:1", Status: Pass},
		},
		Violations: []Violation{{Guard: "leak", Location: "b.feature:9", Round: 2, Detail: "sleep 9"}},
	}
}

func TestPage(t *testing.T) {
	browser := browsertest.Start(t)
	for name, test := range map[string]func(pageTest){
		"the overview puts failures first, and filters": overviewFilters,
		"a failure explains itself, step by step":       failureSteps,
		"a link leads to a step and a tab":              deepLinks,
		"any text stays text":                           textStaysText,
		"the list is as it was left":                    listIsAsLeft,
		"n and p walk the list that is shown":           keysWalkTheList,
		"a part of a run says so":                       partSaysSo,
		"the filter finds what the list shows":          filterFindsWhatShows,
		"a link follows its scenario":                   linkFollowsScenario,
		"a link with only a line finds the nearest":     lineFindsNearest,
		"a large screen can be read":                    largeScreenIsReadable,
		"a violation leads to its step":                 violationLeadsToStep,
		"each Pi has a column":                          pisHaveColumns,
	} {
		t.Run(name, func(t *testing.T) { test(pageTest{t, browser}) })
	}
	if complaints := browser.Errors(t); len(complaints) > 0 {
		t.Errorf("the console has %q", complaints)
	}
}

func overviewFilters(p pageTest) {
	p.open(mixedRun(), "")
	p.shows("h2", "Failures", "Goals", "Features")
	p.shows(".name", "fails", "leaks (round 2)", "aimless")
	p.shows(".reason", "after 1s: expected a cat", "leak guard: sleep 9")
	p.shows(".group > summary b", "Storm", "Calm", "c.feature")
	p.shows(".idle > summary", "Goals not run: 1")
	// KeyEvent types a key's text apart from the key, where a page cannot prevent it. A keyboard sends them as one.
	p.do(func(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
		_, err := chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"})
		return chromedp.Void{}, err
	})
	p.do(chromedp.KeyEvent("@QUICK"))
	p.shows(".name", "passes")
	p.is("location.hash", "#filter=%40QUICK")
	p.do(chromedp.Click("a.row"))
	p.awaitTitle("passes")
	p.value("history.back()")
	p.awaitTitle("Failed")
	p.shows(".name", "passes")
}

func failureSteps(p pageTest) {
	const picture = `document.querySelector(".screen img")`
	p.open(mixedRun(), "")
	p.do(chromedp.KeyEvent("n"))
	p.awaitTitle("fails")
	p.shows(".failure .label", "Expected", "Seen after 1s", "Rerun")
	p.shows(".failure pre", "a cat", "a\ndog", "pivi-e2e b.feature:1")
	p.shows(`.step[aria-current="true"] .grow`, "Then it fails")
	p.shows(".during > summary b", "second")
	p.is(picture+".alt", "second x")
	if width := browsertest.Run(p, p.Browser, chromedp.Evaluate[int](
		picture+".decode().then(() => "+picture+".naturalWidth)", chromedp.EvalAwaitPromise)); width != 88 {
		p.Errorf("the screen is %d pixels wide", width)
	}
	p.do(chromedp.KeyEvent("kkt"))
	p.is(picture+".alt", "first x")
	p.shows(".later > summary b", "second")
	p.is(`location.hash.split("&digest=")[0]`, "#scenario=b.feature:1&step=1&tab=records&name=fails")
	p.do(chromedp.KeyEvent("j" + kb.ArrowRight))
	p.shows(".screen", "This step did not run.")
	p.do(chromedp.KeyEvent("n"))
	p.awaitTitle("leaks")
	p.shows(".violation", "leak guard: sleep 9")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.awaitTitle("Failed")
}

func deepLinks(p pageTest) {
	p.open(mixedRun(), "#scenario=b.feature:1&step=1&tab=processes")
	p.shows(`.span[aria-current="true"]`, "1")
	p.shows(".tree .tree li", "3 child")
	p.open(mixedRun(), "#scenario=b.feature:1&step=99&tab=none")
	p.shows(`.span[aria-current="true"]`, "2")
	p.open(mixedRun(), "#scenario=gone")
	p.shows("h2", "Failures", "Goals", "Features")
}

func textStaysText(p pageTest) {
	const markup = `</script><!--<script><style></style>"'><i id=x>&amp;</i>type="module"></script>`
	text := markup + "\x1b[2J\u202e" + strings.Repeat("w", 300)
	seen := markup + `\u001b[2J\u202e` + strings.Repeat("w", 300)
	result := Result{
		Versions: map[string]string{text: text},
		Goals:    []Goal{{Number: 1, Title: text, Boundary: text, Total: 1}},
		Scenarios: []Scenario{{
			Name: text, Location: text, Tags: []string{text}, Goals: []int{1}, Status: Fail, Error: text, Rerun: text,
			Evidence: Evidence{Step: text, StepLocation: text, PiStderr: text, Clues: []Clue{{text, text}}},
			Trace:    traceSaying(text),
		}},
		Violations: []Violation{{Guard: text, Location: text, Detail: text, Step: 1}},
	}
	p.do(chromedp.EmulateViewport(360, 700))
	defer p.do(chromedp.EmulateReset())
	inert := func(within string) {
		p.Helper()
		p.is(`[document.querySelectorAll("i, script, body style").length, document.documentElement.scrollWidth <= 360]`, "0,true")
		if got := p.value(`document.querySelector("` + within + `").textContent`); !strings.Contains(got, seen) {
			p.Errorf("%s has %q", within, got)
		}
	}
	p.open(result, "")
	inert(".group")
	p.do(chromedp.KeyEvent("n"))
	p.Until(p, `document.querySelector(".player")`)
	p.shows(".failure pre", seen, seen+" guard: "+seen, seen, seen, seen)
	p.shows(".failure .label", "Step", "Error", "Violation", seen, "Pi's stderr", "Rerun")
	for range 6 {
		inert(".panel")
		p.do(chromedp.KeyEvent("t"))
	}
}

func TestPagePolicyRefusesWhatIsNotItsOwn(t *testing.T) {
	p := pageTest{t, browsertest.Start(t)}
	p.open(mixedRun(), "")
	p.is(`(() => { try { document.body.innerHTML = "<i></i>" } catch (error) { return error.name } })()`, "TypeError")
	refused := browsertest.Run(p, p.Browser, chromedp.Evaluate[string](`new Promise((done) => {
		addEventListener("securitypolicyviolation", (event) => event.effectiveDirective === "img-src" && done("refused"))
		new Image().src = "beside.png"
	})`, chromedp.EvalAwaitPromise))
	if refused != "refused" {
		t.Errorf("an image beside the page: %s", refused)
	}
}

func TestPageClipsALongErrorButTheResultKeepsIt(t *testing.T) {
	long := strings.Repeat("x", 2<<20)
	evidence := Evidence{Clues: []Clue{{Text: long}}}
	result := Result{Scenarios: []Scenario{{Status: Fail, Error: long, Evidence: evidence}}, Violations: []Violation{{Detail: long}}}
	if page, err := result.page(); err != nil || len(page) > 200<<10 {
		t.Errorf("%d bytes, %v", len(page), err)
	}
	if result.Scenarios[0].Error != long || result.Violations[0].Detail != long || evidence.Clues[0].Text != long {
		t.Error("the result was clipped too")
	}
}
