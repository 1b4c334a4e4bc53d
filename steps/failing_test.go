package steps

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/test/needs"
)

// stage is a state of the world, and the steps that must fail in it. What follows a line feed is a step's doc string.
type stage struct {
	given []string
	// wrong is plainly so, and near is all but right. Each has a part of its step's error.
	wrong, near map[string]string
}

// inVain is the error of a step that waits inside the harness, and so needs a deadline to pass.
const inVain = "context deadline exceeded"

// do runs a step as a scenario would.
func do(s *Scenario, step string) error {
	text, doc, hasDoc := strings.Cut(step, "\n")
	if err := (Registry{}).Check(&feature.Scenario{}, feature.Step{Text: text, Doc: doc, HasDoc: hasDoc}); err != nil {
		return err
	}
	p := matching(text)[0]
	texts := p.arguments(text)
	if hasDoc {
		texts = append(texts, doc)
	}
	foreseen := s.editor.Started() || s.Needs(Registry{}, feature.Step{Text: text, Doc: doc, HasDoc: hasDoc}).Neovim == toolchain.Required
	err := p.perform(s, texts)
	// In pivi, the step that put Pi there has asked for the editor.
	if s.editor.Started() && !foreseen && (!s.piHasScreen() || s.terminal != nil) {
		return errors.New("it started the editor, which needs.go does not foresee")
	}
	return err
}

// One world serves each story, and a wait looks only once, so that no case sits out a deadline.
func TestEachCheckCanFail(t *testing.T) {
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			world, err := harness.New(harness.Config{Tools: needs.Pi(t), Timeout: time.Minute})
			if err != nil {
				t.Fatal(err)
			}
			defer world.Close(t.Context(), harness.Ending{Failed: true})
			s := NewScenario(t.Context(), world, Options{FeatureDir: "../features/steps"})
			for _, stage := range story {
				for _, step := range stage.given {
					if err := do(s, step); err != nil {
						t.Fatalf("%s: %v", step, err)
					}
				}
				mustFail(t, *s, stage.wrong)
				mustFail(t, *s, stage.near)
			}
		})
	}
}

func mustFail(t *testing.T, s Scenario, cases map[string]string) {
	s.wait = func(ctx context.Context, check func(context.Context) error) error { return check(ctx) }
	for step, want := range cases {
		limit := time.Minute
		if want == inVain {
			limit = 200 * time.Millisecond
		}
		var cancel context.CancelFunc
		s.ctx, cancel = context.WithTimeout(t.Context(), limit)
		err := do(&s, step)
		if cancel(); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, context.DeadlineExceeded) != (want == inVain) {
			t.Errorf("%s\ngot: %v\nwant an error with: %s", step, err, want)
		}
	}
}

// actions are the phrases that check nothing, by their examples.
var actions = []string{
	`the editor is 80 columns by 24 rows`, `I run ":edit a.txt"`, `I press "<C-w>j"`, `I type "a < b"`, `I paste:`,
	`the editor is killed`, `the editor is restarted`, `lua-language-server is installed`, `I cancel the picker`,
	`a file "src/a.txt" containing:`, `the project is a copy of "fixtures/shop"`, `the project is trusted`, `the project is not trusted`,
	`Pi is killed`, `I note Pi's input and session files`, `Pi has the extension "fixtures/ask.ts"`, `Pi has the settings:`,
	`Pi is prompted with "Hi"`, `Pi has the stored session "fixtures/stored.jsonl"`, `Pi has its example extension "todo"`,
	`Pi has the stored session "fixtures/stored.jsonl", grown to 2000 messages`, `I replay "list.ts" with:`,
	`the model replies "Hello."`, `the model replies:`, `the model replies "Hello." when sent "Hi"`, `the model thinks "Look first."`,
	`the model calls "read" with:`, `the model also calls "bash" with:`, `the model fails with "overloaded"`,
	`the model holds its next reply`, `the model holds its next reply after "Hel"`,
}

func TestEachCheckHasAWrongCaseAndANearMiss(t *testing.T) {
	wrong := map[*phrase]bool{}
	near := map[*phrase]bool{}
	mark := func(covered map[*phrase]bool, cases map[string]string) {
		for step := range cases {
			text, _, _ := strings.Cut(step, "\n")
			covered[matching(text)[0]] = true
		}
	}
	for _, story := range stories {
		for _, stage := range story {
			mark(wrong, stage.wrong)
			mark(near, stage.near)
		}
	}
	for _, p := range phrases {
		if !slices.Contains(actions, p.Example) && (!wrong[p] || !near[p]) {
			t.Errorf("%s: add a wrong case and a near miss to the stories, or list it among the actions", p.Pattern)
		}
	}
}
