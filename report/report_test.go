package report

import (
	"html"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"pivi/internal/term/screen"
)

func TestStatusesComeFromTheRun(t *testing.T) {
	for name, c := range map[string]struct {
		statuses      []Status
		violation     bool
		goal, verdict Status
	}{
		"all passed":     {[]Status{Pass, Pass}, false, Pass, Pass},
		"one chosen":     {[]Status{Pass}, false, partial, Pass},
		"one failed":     {[]Status{Pass, Fail}, false, Fail, Fail},
		"a violation":    {[]Status{Pass, Pass}, true, Fail, Fail},
		"one skipped":    {[]Status{Pass, Skipped}, false, partial, Fail},
		"nothing at all": {nil, false, notRun, Fail},
	} {
		result := Result{Goals: []Goal{{Number: 1, Total: 2}, {Number: 2}}}
		for i, status := range c.statuses {
			result.Scenarios = append(result.Scenarios, Scenario{Name: "same", Location: "ab"[i : i+1], Goals: []int{1}, Status: status})
		}
		if c.violation {
			result.Violations = []Violation{{Guard: "leak", Location: "b"}}
		}
		result.Conclude()
		got := []Status{result.Goals[0].Status, result.Goals[1].Status, result.Verdict}
		if diff := cmp.Diff([]Status{c.goal, notRun, c.verdict}, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAFailureIsExplainedAsItHappens(t *testing.T) {
	var out strings.Builder
	console := NewConsole(&out)
	defer console.Begin(3)()
	console.Finished(Scenario{Name: "a", Location: "f:1", Status: Pass}, nil)
	console.Finished(Scenario{
		Name: "b", Location: "f:3", Status: Fail, Error: "expected \x1b\nseen: b", Evidence: Evidence{StepLocation: "f:5"},
	}, nil)
	console.Finished(Scenario{Name: "c", Location: "f:7", Status: Fail, Error: "no sandbox"}, nil)
	if diff := cmp.Diff(`[1/3] pass   0.0 s  f:1  a
[2/3] FAIL   0.0 s  f:3  b
    f:5: expected \x1b
[3/3] FAIL   0.0 s  f:7  c
    no sandbox
`, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestTheViews(t *testing.T) {
	result := Result{
		DurationMS: 2500,
		Goals:      []Goal{{Number: 1, Title: "日本 | <b>", Total: 1, Boundary: "[x](y)"}, {Number: 2, Title: "Later"}},
		Scenarios: []Scenario{{
			Name: "greets", Location: "a.feature:3", Goals: []int{1}, Status: Fail, DurationMS: 1200,
			Error: "expected: a\nseen: b", Rerun: "pivi-e2e a.feature:3",
			Evidence: Evidence{Step: "Then it greets", StepLocation: "a.feature:5", Screen: "hi\n\n~\n", PiStderr: "oops"},
		}},
		Violations: []Violation{{Guard: "leak", Scenario: "greets", Location: "a.feature:3", Detail: "pid 7\n# tail"}},
	}
	result.Conclude()
	const summary = "FAIL: 1 scenario (0 passed, 1 failed, 0 skipped), 1 violation, 2.5 s\n"
	if diff := cmp.Diff(`FAILED: greets (a.feature:3)
  a.feature:5: Then it greets
    expected: a
    seen: b
  Screen:
    | hi
    |
    | ~
  End of Pi's stderr:
    | oops
  Rerun: pivi-e2e a.feature:3

VIOLATION of the leak guard: greets (a.feature:3)
    pid 7
    # tail
  Rerun: pivi-e2e a.feature:3

Goal  Title       Status   Scenarios  Time   Not proved
1     日本 | <b>  fail     0/1        1.2 s  [x](y)
2     Later       not run  0/0

`+summary, result.terminal()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(`# Coverage matrix

| Goal | Title | Status | Scenarios | Time | Not proved |
| --- | --- | --- | --- | --- | --- |
| 1 | 日本 \| \<b\> | fail | 0/1 | 1.2 s | \[x\](y) |
| 2 | Later | not run | 0/0 |  |  |

`+summary+`
## Failures

- greets (a.feature:3)

## Violations

- Guard leak, in greets (a.feature:3): pid 7 # tail
`, result.Markdown()); diff != "" {
		t.Error(diff)
	}
}

func TestNoFieldCanSteerATerminal(t *testing.T) {
	const x = "\x1b]0;title\a\r\u009b2J\x9b"
	result := Result{
		Goals:      []Goal{{Title: x, Boundary: x}},
		Scenarios:  []Scenario{{Name: x, Location: x, Status: Fail, Error: x, Rerun: x, Kept: x, KeepError: x, Evidence: Evidence{Step: x, StepLocation: x, Screen: x, PiStderr: x, Clues: []Clue{{x, x}}}, Trace: traceSaying(x)}},
		Violations: []Violation{{Guard: x, Scenario: x, Location: x, Detail: x, Round: 1}, {Location: x, Step: 1}},
	}
	result.Conclude()
	text := result.terminal() + result.Markdown() + progressLine(1, 1, result.Scenarios[0], result.Violations)
	if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) || !strings.Contains(text, `\x1b]0;title\a`) {
		t.Errorf("got %q", text)
	}
}

func TestTextViewsGiveTheCluesAndAViolationsStep(t *testing.T) {
	evidence := Evidence{Clues: []Clue{{"Still running", "bash\nsleep 9"}, {"Notices", "late"}}}
	const clues = "  Still running:\n    | bash\n    | sleep 9\n  Notices:\n    | late\n"
	for _, status := range []Status{Pass, Fail} {
		result := Result{
			Shard: &Shard{Index: 1, Count: 2},
			Scenarios: []Scenario{
				{Location: "a.feature:1", Status: status, Evidence: evidence, Trace: traceOf(screen.Frame{}, "one", "two")},
				{Location: "untraced.feature:1", Status: Pass},
			},
			Violations: []Violation{{Location: "a.feature:1", Step: 2, Detail: "boom"}, {Location: "untraced.feature:1", Step: 3, Detail: "bang"}},
		}
		junit, err := result.junit()
		if err != nil {
			t.Fatal(err)
		}
		for _, view := range []string{result.terminal(), html.UnescapeString(string(junit))} {
			for _, want := range []string{clues, "  In step 2, a.feature:3: When two\n    boom\n", "  In step 3\n    bang\n", "(shard 1/2)"} {
				if strings.Count(view, want) != 1 {
					t.Errorf("want %q once in:\n%s", want, view)
				}
			}
		}
		if matrix := result.Markdown(); !strings.HasPrefix(matrix, "# Coverage matrix (shard 1/2)\n") || !strings.Contains(matrix, "(a.feature:1, step 2)") {
			t.Errorf("matrix.md is:\n%s", matrix)
		}
	}
}
