package report

import "path/filepath"

// Problems tells of each failure and violation as junit.xml does, and then where the traces are, given the folder of
// the reports. It is empty if there are none.
func (r *Result) Problems(dir string) (text string) {
	violations := r.violationsByAttempt()
	for _, scenario := range r.Scenarios {
		if failure := scenario.junit(violations[scenario.attempt()]).Failure; failure != nil {
			text += failure.Text
		}
	}
	if text == "" {
		return ""
	}
	return text + "  Trace: " + Printable(filepath.Join(dir, pageFile))
}
