package report

import (
	"fmt"
	"slices"

	"github.com/chromedp/chromedp"

	"pivi/internal/term/screen"
	"pivi/internal/trace"
)

// traceOf has steps that passed, each with the frame on its screen, and then a take-down that failed.
func traceOf(frame screen.Frame, texts ...string) []byte {
	var steps []trace.Step
	for i, text := range texts {
		steps = append(steps, trace.Step{Keyword: "When ", Text: text, Location: fmt.Sprint("a.feature:", i+2), Status: "pass"})
	}
	steps = append(steps, trace.Step{Text: "Take-down and guards", Status: "fail"})
	return (&trace.Trace{Steps: steps, Screens: []trace.Screen{{SVG: frame.SVG()}}}).Pack()
}

func largeScreenIsReadable(p pageTest) {
	const (
		frame = `document.querySelector(".screen")`
		image = frame + ".firstChild"
		// The picture's letters are 15 pixels high at its own size.
		letters = `((i) => 15 * Math.min(i.clientWidth / i.naturalWidth, i.clientHeight / i.naturalHeight))(` + image + `)`
		whole   = `((f) => f.scrollWidth <= f.clientWidth && f.scrollHeight <= innerHeight)(` + frame + `)`
	)
	defer p.do(chromedp.EmulateReset())
	for _, c := range []struct{ columns, rows, window int }{{200, 60, 1400}, {200, 60, 400}, {80, 150, 1400}, {400, 10, 1920}} {
		row := slices.Repeat([]screen.Cell{{Text: "x"}}, c.columns)
		large := screen.Frame{Rows: slices.Repeat([][]screen.Cell{row}, c.rows)}
		p.do(chromedp.EmulateViewport(int64(c.window), 800))
		p.open(Result{Scenarios: []Scenario{{Location: "a:1", Status: Pass, Trace: traceOf(large, "one", "two")}}}, "#scenario=a:1")
		p.await(image + ".decode()")
		if p.value(letters+" >= 11.95") != "true" {
			p.Errorf("%+v: the letters are %s pixels high", c, p.value(letters))
		}
		p.is("document.documentElement.scrollWidth <= innerWidth", "true")
		p.do(script(frame + ".scrollTo(40, 0)"))
		p.do(chromedp.KeyEvent("k"))
		p.is(frame+".scrollLeft === 40", fmt.Sprint(c.columns > 80))
		p.do(chromedp.KeyEvent("z"))
		p.is(whole, "true")
	}
}

func violationLeadsToStep(p pageTest) {
	const chosen = `.span[aria-current="true"]`
	result := Result{
		Scenarios:  []Scenario{{Name: "throws", Location: "a.feature:1", Status: Pass, Trace: traceOf(screen.Frame{}, "one", "two", "three")}},
		Violations: []Violation{{Guard: "handler", Location: "a.feature:1", Detail: "boom", Step: 2}},
	}
	p.open(result, "")
	p.shows(".reason", "handler guard, step 2: boom")
	p.leave(chromedp.KeyEvent("n"))
	p.shows(".step .mark", "✓", "✕", "✓", "✓")
	p.shows(".step.fail .reason", "Broke the handler guard")
	p.shows(chosen, "2")

	result.Violations = append(result.Violations,
		Violation{Guard: "leak", Location: "a.feature:1"}, Violation{Guard: "handler", Location: "a.feature:1", Step: 3})
	p.open(result, "#scenario=a.feature:1&step=1")
	p.shows(".span.fail", "2", "3", "4")
	p.shows(".culprit a", "In step 2: When two", "Found at the take-down", "In step 3: When three")
	if p.Failed() {
		return
	}
	for i, step := range []string{"2", "4", "3"} {
		p.do(chromedp.Click(fmt.Sprintf(".failure > :nth-child(%d) a", i+1)))
		p.shows(chosen, step)
	}
}
