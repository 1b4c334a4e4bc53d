package report

import (
	"fmt"
	"strconv"
	"strings"
)

// ProgressLine says how a scenario ended, and that it is number done of total.
func ProgressLine(done, total int, scenario Scenario, violations []Violation) string {
	status, note := string(scenario.Status), ""
	for _, violation := range violations {
		if guard := " [" + oneLine(violation.Guard) + " guard]"; !strings.Contains(note, guard) {
			note += guard
		}
	}
	if scenario.Status == Fail || note != "" {
		status = "FAIL"
	}
	return fmt.Sprintf("[%*d/%d] %s %7s  %s  %s%s", len(strconv.Itoa(total)), done, total,
		status, seconds(scenario.DurationMS), oneLine(scenario.Location), oneLine(scenario.Name), note)
}

// Terminal gives the failures, then the violations, the matrix and a summary line.
func (r *Result) Terminal() string {
	var blocks []string
	reruns := map[string]string{}
	for _, scenario := range r.Scenarios {
		reruns[scenario.Location] = scenario.Rerun
		if scenario.Status == Fail {
			blocks = append(blocks, scenario.failure())
		}
	}
	for _, v := range r.Violations {
		blocks = append(blocks, fmt.Sprintf("VIOLATION of the %s guard: %s (%s)\n", oneLine(v.Guard), oneLine(v.Scenario), oneLine(v.Location))+
			indent("    ", v.Detail)+rerunLine(reruns[v.Location]))
	}
	if len(r.Goals) > 0 {
		blocks = append(blocks, r.alignedMatrix())
	}
	return strings.Join(append(blocks, r.summary()+"\n"), "\n")
}

func (s Scenario) failure() string {
	text := fmt.Sprintf("FAILED: %s (%s)\n", oneLine(s.Name), oneLine(s.Location))
	if s.Evidence.Step != "" {
		text += indent("  ", s.Evidence.StepLocation+": "+s.Evidence.Step)
	}
	return text + indent("    ", s.Error) + quoted("Screen", s.Evidence.Screen) +
		quoted("End of Pi's stderr", s.Evidence.PiStderr) + rerunLine(s.Rerun)
}

func quoted(title, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return "  " + title + ":\n" + indent("    | ", text)
}

func rerunLine(command string) string {
	if command == "" {
		return ""
	}
	return "  Rerun: " + Printable(command) + "\n"
}
