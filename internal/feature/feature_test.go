package feature

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pivi/test/rapidseed"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

const sample = `@goal-1
Feature: First
  Some prose.
  Boundary: colours
    and fonts.

  More prose.
  Background:
    Given base
  Scenario: plain
    When one
  Rule: a rule
    Background:
      Given ruled
    @slow
    Scenario Outline: row <n>
      Then got <n>
      Examples:
        | n |
        | 1 |
        | 2 |
`

func project(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t *testing.T, paths ...string) *Suite {
	t.Helper()
	suite, err := Load(paths)
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func describe(scenarios []*Scenario) string {
	var lines []string
	for _, scenario := range scenarios {
		words := []string{fmt.Sprintf("%d %s:", scenario.Line, scenario.Name)}
		for _, step := range scenario.Steps {
			words = append(words, fmt.Sprintf("%s@%d", step.Text, step.Line))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "; ")
}

const (
	plain = "10 plain: base@9 one@11"
	row1  = "20 row 1: base@9 ruled@14 got 1@17"
	row2  = "21 row 2: base@9 ruled@14 got 2@17"
	all   = plain + "; " + row1 + "; " + row2
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	project(t, nil)
	rapid.Check(t, func(r *rapid.T) {
		text := []byte(rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(r, "mark"))
		for line := range strings.Lines(sample) {
			text = fmt.Append(text, rapid.SampledFrom([]string{"", "\t", "  \t"}).Draw(r, "indent"), strings.TrimSpace(line),
				rapid.SampledFrom([]string{"\n", "\r\n", " \t\r\n"}).Draw(r, "end"))
		}
		if err := os.WriteFile("a.feature", text, 0o644); err != nil {
			r.Fatal(err)
		}
		suite, err := Load([]string{"a.feature"})
		if err != nil {
			r.Fatal(err)
		}
		if diff := cmp.Diff(all, describe(suite.Scenarios)) + cmp.Diff([]Goal{{1, "First", "colours and fonts.", 3}}, suite.Goals); diff != "" {
			r.Fatal(diff)
		}
	})
}

func TestPathsAndLinesChooseEachScenarioOnce(t *testing.T) {
	project(t, map[string]string{"features/a.feature": sample})
	absolute, _ := filepath.Abs("features/a.feature")
	for paths, want := range map[string]string{
		"":                        all,
		"features/ . " + absolute: all,
		"features/a.feature:11":   plain,
		"features/a.feature:16":   row1 + "; " + row2,
		"features/a.feature:21 ./features/a.feature:21": row2,
	} {
		suite := load(t, strings.Fields(paths)...)
		if got := describe(suite.Scenarios); got != want || suite.Goals[0].Scenarios != 3 {
			t.Errorf("%q: got %s of %v, want %s of 3", paths, got, suite.Goals, want)
		}
	}
	chosen, err := load(t).Choose([]int{1}, "not @slow")
	if err != nil || describe(chosen) != plain {
		t.Errorf("chose %s, %v", describe(chosen), err)
	}
}

func TestGapsAreJudgedOnTheWholeProject(t *testing.T) {
	project(t, map[string]string{
		"features/1.feature":      sample,
		"features/2.feature":      "@goal-2\nFeature: Later",
		"features/deep/3.feature": strings.Replace(sample, "goal-1", "goal-3", 1),
		"lone.feature":            strings.Replace(sample, "goal-1", "goal-9", 1),
	})
	for path, want := range map[string]int{"features/deep": 3, "features/deep/3.feature": 3, "lone.feature": 1} {
		if goals := load(t, path).Goals; len(goals) != want {
			t.Errorf("%s: got goals %v, want %d", path, goals, want)
		}
	}
	if err := os.WriteFile("features/2.feature", []byte("broken"), 0o644); err != nil {
		t.Fatal(err)
	}
	if warnings := load(t, "features/deep").Warnings; len(warnings) != 1 {
		t.Errorf("a broken neighbour gave warnings %v", warnings)
	}
	if err := os.Remove("features/2.feature"); err != nil {
		t.Fatal(err)
	}
	if _, err := Load([]string{"features/deep"}); err == nil || !strings.Contains(err.Error(), "no @goal-2") {
		t.Errorf("a gap gave %v", err)
	}
}

func TestBrokenFilesNameTheirLine(t *testing.T) {
	const head = "Feature: f\n Scenario: s\n"
	for text, want := range map[string]string{
		head + "  Given a\n  Wen b\n":                    "a.feature:4: syntax error",
		head + "  Given a:\n  \"\"\"\n":                  "a.feature:5: syntax error",
		"# language: xx\n" + head:                        "a.feature:1: syntax error",
		head:                                             "a.feature:2: the scenario has no steps",
		head + "  given a\n  Then b\n":                   `a.feature:2: "given a" below this line would never run`,
		"Feature: f\n scenario: s\n  Given a\n":          `a.feature:1: "scenario: s" below`,
		head + "  Given <n>\n  Examples:\n  | n |\n":     "a.feature:4: the examples have no rows",
		head + "  Given a\n  Then\u00a0b\n":              "which has a no-break space",
		head + "  Given caf\xe9\n":                       "a.feature:3: this is not UTF-8",
		head + "  Given " + strings.Repeat("x", 100_000): "a.feature:3: a line may have up to 64 KB",
	} {
		project(t, map[string]string{"a.feature": text})
		if _, err := Load([]string{"a.feature"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}
