package check

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/report"
)

// kind is a kind of finding, and what it means to the extension's users.
type kind struct{ title, meaning string }

var (
	noLoad         = kind{"It does not load", "Pi does not start with it."}
	throws         = kind{"A handler throws", ""}
	slips          = kind{"A tool has a slip in its code", "The model gets this error as the tool's result."}
	crashes        = kind{"Pi ends unasked", ""}
	hangs          = kind{"It hangs", "If it is only slow, raise --timeout."}
	traps          = kind{"It hangs", "Pi takes no prompt meanwhile. Escape, q and Ctrl-C were tried."}
	stalls         = kind{"It hangs", "In RPC mode Pi reads no answer to a dialog until session_start is over, so do not await one there."}
	leaks          = kind{"A process is left running", "End it in a handler of session_shutdown."}
	changes        = kind{"It changes Pi's settings", "The change outlasts the session, in every project."}
	changesProject = kind{changes.title, "The change outlasts the session, for all who share the project."}
	corrupts       = kind{"Its output corrupts the RPC stream", "A client reads each line there as JSON. A child that inherits standard output writes to it too."}
	overflows      = kind{"A line is wider than the terminal", "Pi cuts it off, and with tuiMode \"regular\" exits unless it is an overlay's. Use truncateToWidth()."}
	uncaches       = kind{"A request defeats the prompt cache", "A provider then charges in full for all that follows the change."}
	spends         = kind{"It calls the model unasked", "The user pays for each request, and gave no command or prompt for some of these."}
	other          = kind{"A scenario fails", ""}
)

// finding is one cause, and the scenarios that it fails, the simplest first.
type finding struct {
	kind
	cause string
	// draft is that of the scenario in which it was first seen.
	draft     draft
	scenarios []report.Scenario
}

var (
	// particular is what differs between two sightings of one cause.
	particular = regexp.MustCompile(`\d+`)
	sandbox    = regexp.MustCompile(`/\S*/pivi-e2e-[0-9a-f]{8}/(home/\.pi/agent/extensions/)?`)
	anyFrame   = regexp.MustCompile(`^ +at `)
	// foreignFrame is one of Pi's, of Node's or of the harness's.
	foreignFrame = regexp.MustCompile(`^ +at .*(/pi-coding-agent/dist/|[ (]node:|/harness/[0-9a-f]{12}/|\((<anonymous>|index \d+)\)$)`)
	stuckHandler = regexp.MustCompile(`a handler of \w+`)
	loadError    = regexp.MustCompile(`(?s)Failed to load extension "([^\n]*?)": (?:Failed to load extension: )?(.*?)(?:\nHint: .*)?$`)
)

// key is the same for two sightings of one cause. vague means that two causes may have it too, and only their subjects differ.
func (f finding) key() (key string, vague bool) {
	line, rest, _ := strings.Cut(f.cause, "\n")
	frame := ""
	switch f.kind {
	case overflows:
		line, _, _ = strings.Cut(line, piwatch.WideLine)
		// Such a component has no name.
		vague = strings.HasPrefix(line, "In a")
	case spends:
		line = ""
	case hangs, traps, stalls:
		line = stuckHandler.FindString(f.cause)
		vague = line == ""
	case corrupts:
		line, _, _ = strings.Cut(rest, "\n")
		line, _, _ = strings.Cut(line, `{"`)
	case crashes:
		line, _, _ = strings.Cut(rest, "\n")
		frame = f.ownFrame()
		vague = frame == ""
	case changes:
		line = f.cause
	case throws, slips:
		// The numbers in a name are no particulars.
		frame, _, _ = strings.Cut(line, ": ")
	}
	return f.title + particular.ReplaceAllString(line, "") + frame, vague
}

// ownFrame is the innermost of the extension's, if the cause has a stack.
func (f finding) ownFrame() string {
	for line := range strings.SplitSeq(f.cause, "\n") {
		if anyFrame.MatchString(line) && !foreignFrame.MatchString(line) {
			return line
		}
	}
	return ""
}

// explains reports whether a later sighting has the same cause. What a mere prompt meets, each command and tool meets too.
func (f finding) explains(next finding) bool {
	key, vague := f.key()
	nextKey, _ := next.key()
	return key == nextKey && (!vague || f.draft.subject == next.draft.subject || f.draft.isBasic())
}

func findingsOf(result *report.Result, draftOf func(report.Scenario) draft) (found []finding) {
	for _, scenario := range result.Failed() {
		for _, next := range findingsIn(scenario, result.ViolationsOf(scenario)) {
			next.draft = draftOf(scenario)
			next.cause = sandbox.ReplaceAllString(next.cause, "")
			at := slices.IndexFunc(found, func(known finding) bool { return known.explains(next) })
			if at < 0 {
				at = len(found)
				found = append(found, next)
			}
			found[at].scenarios = added(found[at].scenarios, scenario, func(s report.Scenario) string { return s.Location + s.Pi })
		}
	}
	return found
}

func clue(scenario report.Scenario, label string) string {
	for _, each := range scenario.Evidence.Clues {
		if each.Label == label {
			return each.Text
		}
	}
	return ""
}

// findingsIn leaves out what only follows from another: a step fails once Pi has crashed, and a Pi that hangs is left behind.
func findingsIn(scenario report.Scenario, violations []report.Violation) (found []finding) {
	for _, violation := range violations {
		found = append(found, ofViolation(violation))
	}
	has := func(kinds ...kind) bool {
		return slices.ContainsFunc(found, func(each finding) bool { return slices.Contains(kinds, each.kind) })
	}
	if stray := clue(scenario, piwatch.StrayClue); stray != "" {
		found = append(found, finding{kind: corrupts, cause: "Pi's standard output had, beside its records:\n" + stray})
	}
	if scenario.Status == report.Fail && scenario.Error != "interrupted" {
		step := ofStep(scenario)
		if mayFollow := step.kind == hangs || step.kind == other; !mayFollow || !has(noLoad, crashes, stalls, corrupts) {
			found = slices.Insert(found, 0, step)
		}
	}
	if scenario.Status == report.Fail {
		stuck := has(hangs)
		found = slices.DeleteFunc(found, func(each finding) bool {
			return stuck && each.kind == leaks || strings.HasPrefix(each.cause, "scripted but never used")
		})
	}
	if first := slices.IndexFunc(found, func(each finding) bool { return each.kind == hangs }); first >= 0 {
		found = append(found[:first+1], slices.DeleteFunc(found[first+1:], func(each finding) bool { return each.kind == hangs })...)
	}
	return found
}

var kindOfGuard = map[string]kind{"handler": throws, "tool": slips, "exit": crashes, "cleanup": hangs, "leak": leaks, "settings": changes}

func ofViolation(violation report.Violation) finding {
	found := finding{kind: other, cause: violation.Detail}
	if known, ok := kindOfGuard[violation.Guard]; ok {
		found.kind = known
	}
	switch cause := loadError.FindStringSubmatch(found.cause); {
	case found.kind == crashes && cause != nil:
		if file := sandbox.ReplaceAllString(cause[1], ""); !strings.Contains(cause[2], filepath.Base(file)) {
			cause[2] += "\nIn " + file
		}
		return finding{kind: noLoad, cause: cause[2]}
	case found.kind == crashes && strings.Contains(found.cause, "Nothing was left that could end the loading"):
		return finding{kind: noLoad, cause: "Its factory, or an await at the top of a module, never ends, so Pi exits with code 0."}
	case found.kind == crashes && strings.Contains(found.cause, "Nothing was left that could end"):
		found.kind = stalls
	case found.kind == changes:
		found.cause = strings.Replace(found.cause, ": no step expects this", ":", 1)
	case found.kind == throws && strings.Contains(found.cause, piwatch.WideLine):
		return finding{kind: overflows, cause: strings.Replace(found.cause, "Pi had an error in", "In", 1)}
	case found.kind == slips && strings.HasSuffix(found.cause, piwatch.ThrownByHandler):
		_, thrown, _ := strings.Cut(found.cause, " failed: ")
		return finding{kind: throws, cause: "A call is blocked by: " + thrown}
	}
	return found
}

func ofStep(scenario report.Scenario) finding {
	step := scenario.Evidence.Step
	switch {
	case strings.Contains(scenario.Error, harness.ErrTrapped.Error()):
		return finding{kind: traps, cause: scenario.Error}
	case strings.HasSuffix(step, noProjectSettings) && strings.Contains(scenario.Error, "it exists"):
		return finding{kind: changesProject, cause: "It has written " + projectSettings + " in the project."}
	case strings.Contains(scenario.Error, "expected that Pi has the command"):
		// It was there at an earlier start. That is no hang.
	case strings.HasPrefix(scenario.Error, "after "):
		cause, _, _ := strings.Cut(scenario.Error, "\nIf it waits for a later step")
		if running := clue(scenario, "Still running"); running != "" {
			cause += "\nStill running: " + running
		}
		return finding{kind: hangs, cause: cause}
	case strings.Contains(step, "the model was called at most"):
		return finding{kind: spends, cause: scenario.Error}
	case strings.Contains(step, "every request begins") && strings.Contains(scenario.Error, "does not begin with"):
		return finding{kind: uncaches, cause: scenario.Error}
	}
	return finding{kind: other, cause: step + "\n" + scenario.Error}
}

// pis is empty in a run with one Pi.
func (f finding) pis() (names []string) {
	for _, scenario := range f.scenarios {
		if scenario.Pi != "" {
			names = union(names, scenario.Pi)
		}
	}
	return names
}

func (f finding) describe(number, of int) string {
	const maxLines, maxColumns = 14, 400
	simplest := f.scenarios[0]
	lines := strings.Split(strings.TrimSpace(f.cause), "\n")
	// With no frame of the extension's, the innermost says where Pi stumbled over what it was given.
	shown := 0
	if f.ownFrame() == "" {
		shown = slices.IndexFunc(lines, anyFrame.MatchString) + 1
	}
	lines = slices.Compact(append(lines[:shown], slices.DeleteFunc(lines[shown:], foreignFrame.MatchString)...))
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, maxColumns, "…")
	}
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "…")
	}
	text := fmt.Sprintf("FINDING %d of %d: %s\n    %s\n", number, of, f.title, strings.Join(lines, "\n    "))
	if f.meaning != "" {
		text += "  " + f.meaning + "\n"
	}
	text += "  Seen in: " + simplest.Name
	if more := len(f.scenarios) - 1; more > 0 {
		text += fmt.Sprintf("; and %d more scenario(s)", more)
	}
	if on := f.pis(); len(on) > 0 {
		text += "\n  On Pi: " + strings.Join(on, ", ")
	}
	if simplest.Kept != "" {
		text += "\n  Sandbox: " + simplest.Kept
	}
	return text + "\n  Reproduce: " + simplest.Rerun + "\n"
}
