package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/internal/pi/model"
	"pivi/test/worldtest"
)

// A longer run is cut into worlds, so that the guards judge often and a failure is quick to repeat.
const stepsPerWorld = 100

type world struct {
	seed  uint64
	steps int
}

// defaultWorlds are short, yet have all of leastByDefault. Only the second is a repository.
var defaultWorlds = []world{{seed: 6, steps: 75}, {seed: 7, steps: 30}}

func worlds() (all []world) {
	if *stepsFlag == 0 {
		return defaultWorlds
	}
	for done := 0; done < *stepsFlag; done += stepsPerWorld {
		all = append(all, world{seed: *seedFlag + uint64(len(all)), steps: min(stepsPerWorld, *stepsFlag-done)})
	}
	return all
}

// walk is a user who takes random steps, and the model of what that user must still have.
// Each piece of text is a word of its own, such as typed12x, so it can be found anywhere.
type walk struct {
	*worldtest.World
	t      *testing.T
	random *rand.Rand
	log    []string
	words  int
	// now is the state after the last step.
	now state
	// typed maps each word that the user typed, and did not undo, to its file or to the prompt.
	typed map[string]string
	// conflicts are the files that the shell changed under unsaved text, until buffer and file agree again.
	conflicts map[string]bool
	// coming is the agent's change that is under way.
	coming *change
	// reviewing is true while review is switched on.
	reviewing bool
	// asked maps the word of a prompt to the change that the agent made for it, unless undo has brought that back.
	asked map[string]change
	// moved are the agent's words that a move in the tree has brought back, several at a time.
	moved map[string]bool
	// inGit is set in every other world, whose project is a repository.
	inGit bool
	// observed is the state up to which changes on disk have been put down to someone.
	observed state
	// saved is the file that the user has saved since.
	saved string
	// answers are those that no session has stored yet, by their first word. open is the one whose run has not ended.
	answers map[string]*answer
	open    *answer
	// histories are by the session's file.
	histories map[string]*history
	// killed is set if Neovim has died since the last move began.
	killed bool
	tally  tally
}

func TestRandomStepsLoseNothing(t *testing.T) {
	var tallies []tally
	// A cleanup runs after the parallel worlds.
	t.Cleanup(func() {
		total := tally{}
		for _, counts := range tallies {
			for what, count := range counts {
				total[what] += count
			}
		}
		// With -short, every world is skipped.
		if !t.Failed() && len(total) > 0 {
			total.check(t)
		}
	})
	for _, one := range worlds() {
		t.Run(fmt.Sprint("seed ", one.seed), func(t *testing.T) {
			counts := tally{}
			tallies = append(tallies, counts)
			t.Parallel()
			takeSteps(t, one.seed, one.steps, counts)
		})
	}
}

func takeSteps(t *testing.T, seed uint64, count int, counts tally) {
	w := &walk{t: t, random: rand.New(rand.NewPCG(seed, 0)), typed: map[string]string{}, conflicts: map[string]bool{}}
	w.asked = map[string]change{}
	w.moved = map[string]bool{}
	w.answers = map[string]*answer{}
	w.histories = map[string]*history{}
	w.inGit = seed%2 == 1
	w.tally = counts
	// Registered first, so that it runs after the guards.
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("repeat with -soak.seed %d -soak.steps %d; the steps were:\n%s", seed, len(w.log), strings.Join(w.log, "\n"))
		}
	})
	w.World = guardedWorld(t)
	w.Model().SetFallback(func(harness.Request) (harness.Reply, time.Duration) { return harness.Reply{Text: "Done."}, 0 })
	w.makeProject()
	// Wide enough for the whole of each error message.
	w.Must(w.Resize(t.Context(), 140, 40))
	w.rest()
	w.observed = w.now
	taken := map[string]int{}
	for number := range count {
		next := w.choose()
		taken[next.name]++
		w.log = append(w.log, fmt.Sprintf("%3d. %s:", number+1, next.name))
		next.take(w)
		w.rest()
		w.check()
	}
	if w.commandWaits() {
		w.releaseCommand()
	}
	t.Logf("%d steps: %v\n%v", count, taken, counts)
}

func (w *walk) choose() step {
	var choices []step
	for _, candidate := range allSteps {
		weight := candidate.idle
		if w.busy() {
			weight = candidate.busy
		}
		choices = append(choices, slices.Repeat([]step{candidate}, weight)...)
	}
	return oneOf(w, choices...)
}

func oneOf[T any](w *walk, choices ...T) T { return choices[w.random.IntN(len(choices))] }

// sessionPi is the newest Pi that is not an inline edit's, or nil.
func (w *walk) sessionPi() *piwatch.Pi {
	for _, pi := range slices.Backward(w.Pis().All()) {
		if !slices.Contains(pi.Args, "--no-session") {
			return pi
		}
	}
	return nil
}

// busy tells whether the session's run waits for a held reply, a held command or a review.
func (w *walk) busy() bool {
	streams, _ := w.Model().Streams()
	pi := w.sessionPi()
	return w.now.Awaited || w.commandWaits() ||
		pi != nil && slices.ContainsFunc(streams, func(stream model.Stream) bool { return stream.Pid == pi.Pid })
}

func (w *walk) word(author string) string {
	w.words++
	return fmt.Sprintf("%s%dx", author, w.words)
}

// typedWord returns a new word, which must from now on be kept.
func (w *walk) typedWord(place string) string {
	word := w.word("typed")
	w.typed[word] = place
	return word
}

func (w *walk) note(detail string) { w.log[len(w.log)-1] += " " + detail }

func (w *walk) press(keys string) {
	w.note(keys)
	w.Must(w.Nvim().Press(w.t.Context(), keys))
}

func (w *walk) run(command string) {
	w.note("[:" + command + "]")
	w.Must(w.Nvim().Run(w.t.Context(), command))
}
