package harness_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pivi/harness"
	"pivi/test/worldtest"
)

func TestIdleSeesAPiThatWasJustStarted(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	var want strings.Builder
	for turn := range 20 {
		text := fmt.Sprintf("turn %d %s\n", turn, strings.Repeat("x", turn*turn*9))
		want.WriteString(text)
		w.Reply(harness.Reply{Text: text})
		w.Must(w.Nvim().Run(t.Context(), ":Ask go"))
		w.Must(w.Idle(t.Context()))
		equal[any](t, w.Eval("return client.text"), want.String())
	}
	equal[any](t, w.Eval("return client.pi.pid"), int64(w.Pis().All()[0].Pid))
	equal(t, w.Eval("return client.responses.get_state"), nil)
}

func TestSettleWaitsForAShimThatHasNotYetCalled(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Eval(`client.start(); client.pi:kill("sigstop"); client.send({ type = "get_state" })`)
	fails(t, w.Settle(shortly(t)), "starting")
	w.Eval(`client.pi:kill("sigcont")`)
	w.Must(w.Settle(t.Context()))
	equal(t, w.Eval("return client.responses.get_state.success"), true)
}

func TestHolds(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	write := harness.Call{Tool: "write", Arguments: `{"path": "a.txt", "content": "say \"one\"\nand two"}`}
	const arguments = `{"path":"a.txt","content":"say \"one\"\nand two"}`
	for _, c := range []struct {
		after, held, whole string
		reply              harness.Reply
	}{
		{"", "", "at once", harness.Reply{Text: "at once"}},
		{"a long é", "this is a long é", "this is a long é answer", harness.Reply{Text: "this is a long é answer"}},
		{"end", "hmthe end", "hmthe end", harness.Reply{Thinking: "hm", Text: "the end"}},
		{"\"one\"\n", `{"path":"a.txt","content":"say \"one\"\n`, arguments + "ok", harness.Reply{Calls: []harness.Call{write}}},
	} {
		w.Eval(`client.text = ""`)
		w.Model().Hold(c.after)
		w.Reply(c.reply)
		if c.reply.Calls != nil {
			w.Reply(harness.Reply{Text: "ok"})
		}
		w.Must(w.Nvim().Run(t.Context(), "Ask go"))
		w.Must(w.Settle(t.Context()))
		contains(t, w.Screen().Text(), c.held)
		equal[any](t, w.Eval("return client.text"), c.held)
		w.Must(w.Model().Release(t.Context()))
		w.Must(w.Idle(t.Context()))
		equal[any](t, w.Eval("return client.text"), c.whole)
	}
	written, err := w.Sandbox().ReadFile("a.txt")
	w.Must(err)
	equal(t, string(written), "say \"one\"\nand two")
}

func TestAnAbortEndsAHoldAndKeepsOnlyWhatWasLetThrough(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	for after, kept := range map[string]any{"": nil, "first half": "the first half"} {
		w.Reply(harness.Reply{Text: "the first half and the second"})
		w.Model().Hold(after)
		w.Must(w.Nvim().Run(t.Context(), "Ask go"))
		w.Must(w.Model().WaitHeld(t.Context()))
		w.Eval(`client.send({ type = "abort" })`)
		w.Must(w.Idle(t.Context()))
		equal(t, w.Eval("return client.message.stopReason"), "aborted")
		equal(t, w.Eval(`return vim.tbl_get(client.message.content, 1, "text")`), kept)
	}
}

func TestAHeldReplyIsNotIdleAndDoesNotStopTheTakeDown(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Model().Hold("")
	w.Reply(harness.Reply{Text: "never"})
	w.Must(w.Prompt(t.Context(), "go"))
	w.Must(w.Model().WaitHeld(t.Context()))
	fails(t, w.Idle(shortly(t)), "the model is holding a reply")
}

func TestIdleAfterPiLeavesAHeldRun(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	for _, leave := range []string{`client.send({ type = "new_session" })`, `client.pi:kill(9)`} {
		w.Model().Hold("some")
		w.Reply(harness.Reply{Text: "some more"})
		w.Must(w.Nvim().Run(t.Context(), "Ask go"))
		w.Must(w.Model().WaitHeld(t.Context()))
		w.Eval(leave)
		w.Must(w.Idle(t.Context()))
	}
	equal(t, w.Pis().All()[0].Alive(), false)
}

// shortly is for waits that must not succeed.
func shortly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), harness.DefaultTimeout/10)
	t.Cleanup(cancel)
	return ctx
}

func TestDeltasAreTwelveUnitsUnlessAReplyHasItsOwnSize(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Reply(harness.Reply{Text: "ship " + strings.Repeat("🚀", 4)})
	w.Turn("go")
	w.Reply(harness.Reply{Text: "a piece of twenty-one, and more", DeltaSize: 21})
	w.Turn("go on")
	var lines strings.Builder
	for _, record := range w.Pis().All()[0].Records() {
		lines.Write(record.Line)
	}
	contains(t, lines.String(), `"delta":"ship 🚀🚀🚀\ud83d"`, `"delta":"\ude80"`, `"delta":"a piece of twenty-one"`)
}

func TestRequestsAreRecorded(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Must(w.Pis().Extensions.Add(testdata("probe.ts")))
	w.Must(w.Sandbox().WriteFile("a.txt", []byte("alpha")))
	w.Reply(harness.Reply{Failure: "no luck", WhenSent: "second"})
	w.Model().Think("let me look")
	w.Reply(harness.Reply{Calls: []harness.Call{{Tool: "read", Arguments: `{"path": "a.txt"}`}}})
	w.Must(w.Model().AlsoCall(harness.Call{Tool: "read", Arguments: `{"path": "missing"}`}))
	w.Pis().Calls.AllowFailure("read", "ENOENT")
	w.Reply(harness.Reply{Text: "done", WhenSent: "first"})
	w.Turn("the first")
	w.Turn("the second")

	requests := w.Model().Requests()
	equal(t, len(requests), 3)
	equal(t, requests[1].Prompt, "the first\na note")
	equal(t, requests[2].Reply.Failure, "no luck")
	contains(t, strings.Join(requests[0].Tools, " "), "read", "bash")
	contains(t, requests[1].Text(), w.Sandbox().Project(), "let me look")
	results := requests[1].Messages[2:4]
	equal(t, []any{results[0].Tool, results[0].Text, results[0].IsError, results[1].IsError}, []any{"read", "alpha", false, true})
	equal(t, len(w.Pis().SessionFiles()), 1)
	equal(t, len(w.Screen().Rows), 0)
}

func TestNoOtherProviderAnswers(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{Extensions: []string{testdata("rival.ts")}})
	w.Must(w.Sandbox().Settings.Set(`{"defaultProvider": "rival", "defaultModel": "big", "enabledModels": ["rival/big"]}`))
	w.Eval(`client.start({ "--provider", "rival", "--model", "big", "--models", "rival/*" }, { clear_env = true })
		client.send({ type = "set_model", provider = "rival", modelId = "big" })
		client.send({ type = "get_available_models" })`)
	for _, prompt := range []string{"go", "/direct"} {
		w.Reply(harness.Reply{Text: "ours "})
		w.Must(w.Nvim().Run(t.Context(), "Ask "+prompt))
		w.Must(w.Idle(t.Context()))
	}
	equal(t, w.Eval("return client.text"), "ours ours ")
	equal(t, w.Model().Requests()[1].Prompt, "direct: error")
	equal(t, w.Eval("return client.responses.set_model.success"), false)
	equal(t, w.Eval("return #client.responses.get_available_models.data.models"), any(int64(2)))
	equal(t, len(w.Pis().SessionFiles()), 1)
}

func TestAChosenModelIsHonouredAndSurvivesAResume(t *testing.T) {
	t.Parallel()
	first := cleanWorld(t, harness.Config{})
	first.Reply(harness.Reply{Text: "remember me"})
	first.Eval(`client.start({ "--model", "scripted/two" })`)
	first.Must(first.Nvim().Run(t.Context(), "Ask go"))
	first.Must(first.Idle(t.Context()))

	second := cleanWorld(t, harness.Config{})
	_, err := second.Pis().StoreSession(first.Pis().SessionFiles()[0])
	second.Must(err)
	second.Reply(harness.Reply{Text: "again"})
	second.Eval(`client.start({ "--continue" })`)
	second.Must(second.Nvim().Run(t.Context(), "Ask more"))
	second.Must(second.Idle(t.Context()))
	request := second.Model().Requests()[0]
	equal(t, request.Model, "two")
	contains(t, request.Text(), "remember me")
}

func TestOtherModesPassThroughTheShim(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Reply(harness.Reply{Text: "printed"})
	const run = `return vim.system({ "pi", ... }):wait().stdout`
	contains(t, fmt.Sprint(w.Eval(run, "list")), "No packages")
	contains(t, fmt.Sprint(w.Eval(run, "-p", "go")), "printed")
	equal(t, len(w.Pis().All()), 0)
}

func TestNoiseReachesThePluginAndStopsNoWait(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{Extensions: []string{testdata("probe.ts")}})
	w.Must(w.Nvim().Run(t.Context(), "Ask /noise"))
	w.Must(w.Idle(t.Context()))
	contains(t, fmt.Sprint(w.Eval("return client.noise")), "hello")
}

func TestAPiThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{Extensions: []string{testdata("absent.ts")}})
	w.Must(w.Prompt(t.Context(), "go"))
	fails(t, w.Prompt(t.Context(), "go on"), "absent.ts")
	contains(t, fmt.Sprint(w.End().Exits), "exited with code 1", "absent.ts")
}

func TestDialogsAndErrorsWithNoEditor(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{Extensions: []string{testdata("probe.ts")}})
	w.Reply(harness.Reply{Text: "noted", WhenSent: "pear,true Ada"})
	w.Must(w.Pickers().Answer(t.Context(), "Sure?", "yes"))
	w.Must(w.Prompt(t.Context(), "/quiz"))
	w.Must(w.Settle(t.Context()))
	fails(t, w.Idle(shortly(t)), "Fruit")
	w.Must(w.Pickers().Choose(t.Context(), "pear"))
	w.Must(w.Pickers().Answer(t.Context(), "Name", "Ada"))
	w.Must(w.Idle(t.Context()))
	equal(t, len(w.Model().Requests()), 1)
	w.Turn("/throw")
	w.Must(w.Errors().Expect(t.Context(), "the command broke"))
}
