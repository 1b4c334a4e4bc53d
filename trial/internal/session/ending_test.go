package session

import (
	"context"
	"errors"
	"strings"
	"syscall"
	"testing"

	"pivi/trial/internal/task"
	"pivi/trial/internal/trialtest"
)

func TestACancelInMidTestKeepsTheEditAndUsesUpThePrompt(t *testing.T) {
	r := newRig(t)
	r.script(calls(replace(head, endless+head), runTests, replace(bug, repair)))
	press := r.startInTerminal()
	press("\r")
	r.folder.AwaitTestRun()
	press(ctrlC)
	r.output.Await(t, "The test run was cancelled.", "Cancelled. That used up this prompt.", "turn 1 closed, total.mjs changed", "[ready 2/2]")
	if alive := r.folder.TestRuns(); len(alive) > 0 {
		t.Errorf("the test run %v is alive", alive)
	}
	if source := r.source(); !strings.Contains(source, endless) || !strings.Contains(source, bug) {
		t.Errorf("the source should have the edit from before the cancel, and no later one:\n%s", source)
	}
	press("\r")
	trialtest.Must(t, r.end())
	r.shows("> "+task.FollowUp, "Done.", "turn 2 closed")
}

func TestACancelRightBehindThePromptAndThenCtrlC(t *testing.T) {
	r := newRig(t)
	r.changeSample(head, endless+head)
	press := r.startInTerminal()
	press("\r" + ctrlX)
	r.output.Await(t, "Cancelled.", "[ready 2/2]")
	press("\x15\x1b[200~" + strings.Repeat("é", 4097) + "\x1b[201~\r")
	r.output.Await(t, "Not sent: limit reached: 4096 characters a prompt")
	press(ctrlC)
	if err := r.end(); !errors.Is(err, ErrInterrupted) {
		t.Errorf("the trial ended with %v", err)
	}
}

func TestAnInterruptEndsTheTestRunBeforeTheCopyGoes(t *testing.T) {
	r := newRig(t)
	r.changeSample(head, endless+head)
	r.In = strings.NewReader(task.Repair)
	r.start()
	r.folder.AwaitTestRun()
	r.cancel()
	if err := r.end(); !errors.Is(err, context.Canceled) {
		t.Errorf("the trial ended with %v", err)
	}
	r.shows("The test run was cancelled.", "turn 1 closed", "The copy is removed.")
}

func TestAPiThatIsKilledInMidTest(t *testing.T) {
	r := newRig(t)
	r.changeSample(head, endless+head)
	r.In = strings.NewReader(task.Repair)
	r.start()
	r.folder.AwaitTestRun()
	trialtest.Must(t, syscall.Kill(r.lastRequest().Pid, syscall.SIGKILL))
	fails(t, r.end(), "the trial's Pi ended (signal: killed)")
	r.shows("turn 1 closed")
}
