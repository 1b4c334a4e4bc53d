package task

import (
	"strings"
	"testing"
	"time"

	"pivi/internal/pi/model"
)

// The tests that shorten a limit rely on this one for its real value.
func TestTheLimitsAreTheDocumentedOnes(t *testing.T) {
	limits := DefaultLimits()
	if limits.Trial != 10*time.Minute || limits.Turn != 2*time.Minute || limits.Events != 2048 || limits.Blocks != 64 {
		t.Errorf("%+v", limits)
	}
	if got := limits.Variable(); got != `PI_TRIAL_LIMITS={"toolCalls":24,"testRuns":8,"sourceUnits":8192,"outputKiB":16,"testMs":5000}` {
		t.Error(got)
	}
}

func TestTheModelGoesByTheResults(t *testing.T) {
	result := func(tool, text string) model.Message {
		return model.Message{Role: "toolResult", Tool: tool, Text: text}
	}
	var (
		user  = model.Message{Role: "user"}
		wrong = result(Read, buggy)
		right = result(Read, fixed)
		other = result(Read, "return 7;")
		fail  = result(Test, "2 passed, 4 failed\nexit 1")
		pass  = result(Test, "6 passed, 0 failed\nexit 0")
		edit  = result(Replace, "Replaced")
	)
	for _, test := range []struct {
		prompt   string
		messages []model.Message
		says     string
		calls    string
	}{
		{"Write a poem", []model.Message{user}, "I am scripted", Read},
		{strings.ToUpper(Repair), []model.Message{user, wrong, fail}, "I'll multiply", Replace},
		{Repair, []model.Message{user, wrong, fail, edit, fail}, "the tests still fail (2 passed, 4 failed)", ""},
		{Repair, []model.Message{user, other, fail}, "not from the one bug", ""},
		{Repair, []model.Message{user, other, result(Test, "exit 0\nSyntaxError\nexit 1")}, "The tests fail (exit 1)", ""},
		{Repair, []model.Message{user, wrong, user, wrong, fail}, "I'll multiply", Replace},
		{"Go on", []model.Message{user, user, wrong, fail}, "I'll multiply", Replace},
		{"続けて", []model.Message{user, wrong, fail, user, wrong, fail}, "I'll multiply", Replace},
		{FollowUp + " Then fix it.", []model.Message{user, wrong, user, wrong, fail}, "I'll multiply", Replace},
		{"Go on", []model.Message{user, user, wrong, fail, edit, pass}, "Fixed", ""},
		{"Go on", []model.Message{user, wrong, fail, edit, user, right, pass}, "I changed nothing, and the tests pass", ""},
		{"retest, and  explain the zero quantity", []model.Message{user, user, wrong, fail}, "still adds its price", ""},
		{FollowUp, []model.Message{user, wrong, fail}, "still adds its price", ""},
		{FollowUp, []model.Message{user, other, pass}, "not my repair", ""},
		{"Why?", []model.Message{user, user, right, fail}, "cannot tell why", ""},
	} {
		reply, _ := Reply(model.Request{Prompt: test.prompt, Messages: test.messages})
		var calls []string
		for _, call := range reply.Calls {
			calls = append(calls, call.Tool)
		}
		if !strings.Contains(reply.Text, test.says) || strings.Join(calls, " ") != test.calls {
			t.Errorf("%q after %v gave %v, want %q and a call of %q", test.prompt, test.messages, reply, test.says, test.calls)
		}
	}
}
