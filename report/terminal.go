package report

import (
	"fmt"
	"strconv"
	"strings"
)

// progressLine says how a scenario ended, and that it is number done of total.
func progressLine(done, total int, scenario Scenario, violations []Violation) string {
	status := string(scenario.Status)
	note := ""
	for _, violation := range violations {
		if guard := " [" + oneLine(violation.Guard) + " guard]"; !strings.Contains(note, guard) {
			note += guard
		}
	}
	if scenario.Status == Fail || note != "" {
		status = "FAIL"
	}
	return fmt.Sprintf("[%*d/%d] %s %7s  %s  %s%s", len(strconv.Itoa(total)), done, total,
		status, seconds(scenario.DurationMS), scenario.attempt(), oneLine(scenario.Name), note)
}

// terminal gives the differences between Pis, the failures, then the violations, the matrix and a summary line.
func (r *Result) terminal() string {
	var blocks []string
	if len(r.Differences) > 0 {
		blocks = append(blocks, differencesTitle+":\n"+indent("  ", r.differenceRows(oneLine).aligned()))
	}
	scenarios := map[attempt]Scenario{}
	for _, scenario := range r.differencesFirst() {
		scenarios[scenario.attempt()] = scenario
		if scenario.Status == Fail {
			blocks = append(blocks, scenario.failure())
		}
	}
	for _, v := range r.Violations {
		scenario := scenarios[v.attempt()]
		text := fmt.Sprintf("VIOLATION of the %s guard: %s (%s)\n", oneLine(v.Guard), oneLine(v.Scenario), v.attempt()) +
			scenario.stepOf(v) + indent("    ", v.Detail)
		if scenario.Status != Fail { // A failure's own block has them.
			text += scenario.clues()
		}
		blocks = append(blocks, text+scenario.advice())
	}
	if goals := r.matrixRows(oneLine); goals != nil {
		blocks = append(blocks, goals.aligned())
	}
	if features := r.featureRows(oneLine); features != nil {
		blocks = append(blocks, features.aligned())
	}
	return strings.Join(append(blocks, r.summary()+"\n"), "\n")
}

func (s Scenario) failure() string {
	text := fmt.Sprintf("FAILED: %s (%s)\n", oneLine(s.Name), s.attempt())
	if s.Evidence.Step != "" {
		text += indent("  ", s.Evidence.StepLocation+": "+s.Evidence.Step)
	}
	return text + indent("    ", s.Error) + quoted("Screen", s.Evidence.Screen) + s.clues() + s.advice()
}

func (s Scenario) clues() (text string) {
	for _, clue := range s.Evidence.Clues {
		text += quoted(oneLine(clue.Label), clue.Text)
	}
	return text + quoted("End of Pi's stderr", s.Evidence.PiStderr)
}

// cause is the first line of a failure, for a run whose end is far off.
func (s Scenario) cause() string {
	if s.Status != Fail {
		return ""
	}
	line, _, _ := strings.Cut(s.Error, "\n")
	return indent("    ", strings.TrimPrefix(s.Evidence.StepLocation+": "+line, ": "))
}

func quoted(title, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return "  " + title + ":\n" + indent("    | ", text)
}

// advice says how to look further into a failure.
func (s Scenario) advice() (text string) {
	for _, line := range [][2]string{
		{"Passes on Pi", strings.Join(s.PassesOn, ", ")},
		{"Sandbox", s.Kept}, {"Could not copy all of the sandbox", s.KeepError}, {"Rerun", s.Rerun},
	} {
		if line[1] != "" {
			text += "  " + line[0] + ": " + Printable(line[1]) + "\n"
		}
	}
	return text
}

func (a attempt) String() string {
	return strings.Join(append([]string{oneLine(a.location)}, a.marks()...), ", ")
}

// marks tell apart the attempts at one scenario.
func (a attempt) marks() (marks []string) {
	if a.round > 0 {
		marks = append(marks, fmt.Sprintf("round %d", a.round))
	}
	if a.pi != "" {
		marks = append(marks, "Pi "+oneLine(a.pi))
	}
	return marks
}
