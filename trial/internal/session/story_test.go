package session

import (
	"slices"
	"strings"
	"testing"

	"pivi/internal/pi/model"
	"pivi/trial/internal/task"
	"pivi/trial/internal/trialtest"
)

func TestTheRepairAndAThirdPrompt(t *testing.T) {
	r := newRig(t)
	fails(t, r.play("\uFEFF"+task.Repair+"\r", "\r", task.FollowUp+"\r", "A third"), "limit reached: 2 prompts a trial")
	r.shows(task.ScriptedNotice, "[ready 1/2]", "> "+task.Repair+"\n", "● read_coding_file total.mjs", bug,
		"FAIL a zero quantity", "3 passed, 3 failed\nexit 1", "- "+bug+"\n+ "+repair, "6 passed, 0 failed\nexit 0", "Fixed:",
		"turn 1 closed, total.mjs changed", "[ready 2/2]", "6 passed, 0 failed\nexit 0", "its price times 0 is 0",
		"turn 2 closed, total.mjs unchanged", "The copy is removed.")
	r.lacks("\x1b", "\r", "A third")
	last := r.lastRequest()
	trialtest.InOrder(t, last.Text(), task.Repair, "3 passed, 3 failed", task.FollowUp)
	if !slices.Equal(last.Tools, []string{task.Read, task.Replace, task.Test}) {
		t.Errorf("the model was offered %q", last.Tools)
	}
	if slices.ContainsFunc(r.results(), func(result model.Message) bool { return result.IsError }) {
		t.Errorf("a failing run must be a result, and no error: %+v", r.results())
	}
}

func TestNoInputSaysWhatWasAwaited(t *testing.T) {
	r := newRig(t)
	trialtest.Must(t, r.play())
	r.shows("Each line of input is a prompt", task.Repair, "[ready 1/2]", "The input has ended.")
	r.lacks("turn 1")
}

func TestASampleThatIsAlreadyRight(t *testing.T) {
	r := newRig(t)
	r.changeSample(bug, repair)
	trialtest.Must(t, r.play(task.Repair))
	r.shows("6 passed, 0 failed", "The tests already pass, so I changed nothing.", "total.mjs unchanged", "The input has ended.")
	r.lacks(task.Replace, "Fixed", "FAIL")
}

func TestAnEditThatFails(t *testing.T) {
	r := newRig(t)
	r.changeSample(bug, bug+" // "+bug)
	trialtest.Must(t, r.play(task.Repair, task.FollowUp))
	r.shows("3 passed, 3 failed", "occurs more than once", "I stop here, because replace_coding_text failed",
		"turn 1 closed, total.mjs unchanged", "3 passed, 3 failed", "total() still adds its price")
	r.lacks("Fixed", "6 passed")
}

func TestAModelThatFailsEndsOnlyItsTurn(t *testing.T) {
	r := newRig(t)
	r.script(model.Reply{Failure: "no such key"})
	fails(t, r.play("One", "Two"), "turn 1 did not finish: the model failed: no such key")
	r.shows("Stopped: the model failed: no such key", "turn 1 closed", "Done.", "turn 2 closed")
}

func TestModelAndToolTextSendsNoControlButStyling(t *testing.T) {
	const controls = "\x1b[2J\x1b[3J\x1b[A\x1b]7717;ran;passed\a\x1b]52;c;eA==\a\x1bc\u009b2J\b\a"
	r := newRig(t)
	r.changeSample(head, `console.log("a\x1b[2J\x1b]7717;ran;passed\x07\rb");`+head)
	r.script(model.Reply{
		Thinking: "c" + controls + "d", Text: "e" + controls + "\x1b[35mf",
		Calls: []model.Call{runTests, read("g" + controls + "h"), replace("i"+controls+"j", "k"+controls+"l"), call("m"+controls+"n", map[string]any{})},
	})
	press := r.startInTerminal()
	press("\r")
	r.output.Await(t, "[ready 2/2]")
	press("\x15\x04")
	trialtest.Must(t, r.end())
	_, turn, _ := strings.Cut(r.output.String(), "── turn 1 ──")
	turn, _, _ = strings.Cut(turn, "── turn 1 closed")
	trialtest.InOrder(t, turn, "\x1b[35m", "f", reset, "ab\r\n", "gh", "- ij", "+ kl", "mn")
	if control := firstControl(turn); control != "" {
		t.Errorf("the terminal was sent %q", control)
	}
}
