package session

import (
	"io"
	"strings"
	"testing"
	"time"

	"pivi/internal/pi/model"
	"pivi/trial/internal/task"
	"pivi/trial/internal/trialtest"
)

func TestAnEndlessTestRun(t *testing.T) {
	r := newRig(t)
	r.Limits.TestRun = 250 * time.Millisecond
	r.changeSample(head, endless+head)
	trialtest.Must(t, r.play(task.Repair))
	r.shows("Limit reached: 0.25 s a test run.", "I stop here, because run_coding_tests failed", "turn 1 closed")
}

func TestAModelThatNeverStopsCalling(t *testing.T) {
	r := newRig(t)
	r.answer(func(request model.Request) model.Reply {
		if request.Prompt == "Two" && request.Messages[len(request.Messages)-1].Role != "user" {
			return model.Reply{Text: "Done."}
		}
		return calls(runTests)
	})
	fails(t, r.play("One", "Two"), "turn 1 did not finish: limit reached: 64 blocks a turn")
	first, second, _ := strings.Cut(r.output.String(), "[ready 2/2]")
	// The prompt is a block, and each round is two.
	for text, want := range map[string]int{"exit 1": 8, "Limit reached: 8 test runs a trial.": 24 - 8, "● ": 31, "Stopped: limit reached: 64 blocks a turn": 1} {
		if got := strings.Count(first, text); got != want {
			t.Errorf("%q shows %d times, and not %d", text, got, want)
		}
	}
	trialtest.InOrder(t, second, "Limit reached: 24 tool calls a trial.", "Done.", "turn 2 closed")
}

func TestTooManyDisplayEventsStopTheTurn(t *testing.T) {
	r := newRig(t)
	r.Limits.Events = 3
	r.answer(func(model.Request) model.Reply { return calls(read(task.Source)) })
	fails(t, r.play("One"), "limit reached: 3 display events a turn")
	r.shows("Stopped: limit reached: 3 display events a turn", "turn 1 closed", "[ready 2/2]")
}

func TestATurnThatTakesTooLong(t *testing.T) {
	r := newRig(t)
	r.Limits.Turn = 300 * time.Millisecond
	r.changeSample(head, endless+head)
	fails(t, r.play(task.Repair, task.FollowUp), "limit reached: 300ms a turn")
	r.shows("Stopped: limit reached: 300ms a turn", "turn 1 closed", "Stopped: limit reached: 300ms a turn", "turn 2 closed")
}

func TestATrialThatTakesTooLong(t *testing.T) {
	for name, input := range map[string]string{"at a prompt": "", "in a turn": task.Repair + "\n"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Limits.Trial = 300 * time.Millisecond
			r.changeSample(head, endless+head)
			silent, typist := io.Pipe()
			defer typist.Close()
			r.In = io.MultiReader(strings.NewReader(input), silent)
			r.start()
			fails(t, r.end(), "limit reached: 300ms a trial")
			r.lacks("[ready 2/2]")
		})
	}
}

func TestMinutesAreSpelledOut(t *testing.T) {
	limits := task.DefaultLimits()
	if got := spell(limits.Turn) + ", " + spell(limits.Trial); got != "2 minutes, 10 minutes" {
		t.Error(got)
	}
}
