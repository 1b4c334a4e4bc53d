package steps

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/internal/feature"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func matching(text string) []*phrase { return Registry{}.matching(text) }

func TestEachPhraseIsWellFormed(t *testing.T) {
	for _, p := range phrases {
		if found := matching(p.Example); len(found) != 1 || found[0].Pattern != p.Pattern || p.Description == "" {
			t.Errorf("%s: it needs a description, and an example that matches it alone", p.Pattern)
		}
		in := []reflect.Type{reflect.TypeFor[*Scenario]()}
		for word := range strings.FieldsSeq(p.Pattern) {
			if strings.Contains(word, "{int}") {
				in = append(in, reflect.TypeFor[int]())
			} else if patternArgument.MatchString(word) {
				in = append(in, reflect.TypeFor[string]())
			}
		}
		if p.takesDoc() {
			in = append(in, reflect.TypeFor[string]())
		}
		if want := reflect.FuncOf(in, []reflect.Type{reflect.TypeFor[error]()}, false); reflect.TypeOf(p.Run) != want {
			t.Errorf("%s: its function is a %T, want %v", p.Pattern, p.Run, want)
		}
	}
}

func TestEachPhraseIsUsed(t *testing.T) {
	suite, err := feature.Load([]string{"../features"})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range phrases {
		if !slices.ContainsFunc(suite.Scenarios, func(s *feature.Scenario) bool {
			return slices.ContainsFunc(s.Steps, func(step feature.Step) bool { return p.expression.MatchString(step.Text) })
		}) {
			t.Errorf("no feature uses %s", p.Pattern)
		}
	}
}

// A user of pivi cannot work past a prompt that the harness would dismiss.
func TestEachScenarioOfPiviForbidsPrompts(t *testing.T) {
	suite, err := feature.Load([]string{"../features"})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range suite.Scenarios {
		ofTheTools := slices.Contains([]string{"steps", "replay", "trial"}, filepath.Base(filepath.Dir(s.File.Path)))
		if !ofTheTools && s.Steps[0].Text != "the editor must not ask to press ENTER" {
			t.Errorf("%s: start the feature's background with `the editor must not ask to press ENTER`", s.Location())
		}
	}
}

func TestAnyTextCanBeQuoted(t *testing.T) {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{`\`, `"`, "n", "t", "\n", "\t", "日", `" when sent "`}))
	rapid.Check(t, func(t *rapid.T) {
		want := strings.Join(pieces.Draw(t, "pieces"), "")
		text := `the model replies "` + quote(want) + `"`
		found := matching(text)
		if len(found) != 1 || escapes.Replace(found[0].expression.FindStringSubmatch(text)[1]) != want {
			t.Fatalf("%s does not give %q", text, want)
		}
	})
	if other := `\d+ <C-\><C-w>`; escapes.Replace(other) != other {
		t.Errorf("%s became %s", other, escapes.Replace(other))
	}
}
