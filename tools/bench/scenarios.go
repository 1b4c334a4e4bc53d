package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"pivi/internal/pi/model"
)

const onePrompt = `Feature: One prompt
  Scenario: One prompt
    Given the model replies "Hello."
    When I run ":Pi ask Hi"
    Then the screen shows "Hello."
`

// timed returns a command's milliseconds on the clock.
func (r *rig) timed(argv ...string) float64 {
	begun := time.Now()
	if output, err := exec.CommandContext(r.ctx, argv[0], argv[1:]...).CombinedOutput(); err != nil {
		check(fmt.Errorf("%v: %w\n%s", argv, err, output))
	}
	return ms(time.Since(begun))
}

func scenarios(r *rig, t *table) {
	binary := r.path("pivi-e2e")
	feature := r.path("one.feature")
	r.timed("go", "build", "-o", binary, "./cmd/pivi-e2e")
	check(os.WriteFile(feature, []byte(onePrompt), 0o600))
	run := func(arguments ...string) float64 {
		return r.timed(append([]string{binary, "--out", r.path("reports")}, arguments...)...)
	}
	// The baseline starts Node as a scenario does, so that the ratio shows the harness alone.
	quick := *r
	quick.pi = slices.Concat(r.tools.QuickPi, r.pi[len(r.tools.Pi):])
	m := t.medians(func(taken figures) {
		begun := time.Now()
		r.editor().quit()
		r.reply(model.Reply{Text: "Hello."})
		pi := quick.barePi(nil)
		pi.answer()
		pi.stop()
		taken["bare"] = ms(time.Since(begun))
		taken["scenario"] = run(feature)
	})
	t.row("`pivi-e2e` with one scenario of one prompt, against bare Neovim plus bare Pi", "ms", m["scenario"], m["bare"], 1.1)
	m = t.medians(func(taken figures) {
		for _, jobs := range []string{"1", "2"} {
			taken[jobs] = run("--jobs", jobs, "--tags", "@goal-2 or @goal-3 or @goal-9 or @goal-17")
		}
	})
	t.row("Four goals with `--jobs 2`, against `--jobs 1`", "ms", m["2"], m["1"], 0.7)
}
