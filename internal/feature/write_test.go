package feature

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestADocStringReadsBackAsItWasWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "written.feature")
	plain := []string{`"""`, "```", `"`, "`", `\`, `\"`, `\"\"\"`, "\n", "\n", " ", "\t", "\u00a0", "\uFEFF", "é😀", "<x>", "{{x}}", "# a", "@b", "| c |", "Scenario: d"}
	odd := []string{"\\`", "\\`\\`\\`", "\r", "\r\n", "\x00", "\x1b[2J", "\u0085", "\u202e", "\xff", strings.Repeat("é", 35_000)}
	rapid.Check(t, func(t *rapid.T) {
		parts := plain
		isOdd := rapid.Bool().Draw(t, "odd")
		if isOdd {
			parts = slices.Concat(odd, plain)
		}
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 30).Draw(t, "parts"), "")
		want := Writable(text)
		if (!isOdd && want != text) || Writable(want) != want || strings.ContainsFunc(want, IsUnwritable) {
			t.Fatalf("Writable gave %.300q", want)
		}
		source := "Feature: F\n  Scenario: S\n    Given a text:\n" + DocString(text) + "    And one more step\n"
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := parse(path)
		if err != nil {
			t.Fatal(err)
		}
		if steps := file.Scenarios[0].Steps; len(steps) != 2 || steps[0].Doc != want {
			t.Fatalf("%d steps, and the first has %.300q, want %.300q", len(steps), steps[0].Doc, want)
		}
	})
}
