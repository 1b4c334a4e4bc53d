package formats_test

import (
	"regexp"
	"testing"

	"pivi/test/needs"
)

var stepFiles = []string{"--steps", "steps.lua", "--steps", "patterns.lua"}

func TestStepFilesRunAndASnapshotMatches(t *testing.T) {
	needs.Pi(t)
	s := shellInCopy(t, "8df8665/steps")
	wantTexts(t, s.run(0, "pivi-e2e", append(stepFiles, "--tags", "not @fails")...), "1 passed")
}

func TestTheChecksOfStepFilesStillFail(t *testing.T) {
	needs.Pi(t)
	t.Parallel() // It idles until the checks time out.
	s := shellInCopy(t, "8df8665/steps")
	output := s.run(1, "pivi-e2e", append(stepFiles, "--tags", "@fails")...)
	wantTexts(t, output, "the mark is on line 1", "added 0")
}

func TestStepFilesAreListedWithTheirDescriptions(t *testing.T) {
	needs.Pi(t)
	s := shellInCopy(t, "8df8665/steps")
	output := s.run(0, "pivi-e2e", append([]string{"steps"}, stepFiles...)...)
	wantTexts(t, regexp.MustCompile(`\s+`).ReplaceAllString(output, " "),
		"I mark line 2",
		"line 2 is marked Mark a is on that line.",
		`a note that says "text"`,
		"I add 2 lines of: Appends the text, größer each time.",
		`"code" counts the added boxes`,
		`I open "text" and mark line 2 Uses another file's step.`,
	)
}
