package replay_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"pivi/harness"
	"pivi/replay"
)

func TestAModelActionAsksABarePi(t *testing.T) {
	s := newStage(t)
	s.Must(s.Sandbox().WriteFile("AGENTS.md", []byte("Always mention quinces.")))
	s.Reply(harness.Reply{Thinking: "Hm.", Text: "A **pear**."}, harness.Reply{Text: "A 柿."})
	got := mustRun(s.ctx, t, s.sample("markdown.ts"), replay.Options{}, []replay.Action{
		{Type: "model", Prompt: "--help\n@AGENTS.md"},
		{Type: "model", Prompt: "Another", Model: "scripted/two", Thinking: "High"},
	}...)
	wantSame(t, got.ModelCalls, []replay.ModelCall{
		{Prompt: "--help\n@AGENTS.md", Model: "scripted/one", Text: "A **pear**."},
		{Prompt: "Another", Model: "scripted/two", Text: "A 柿."},
	})
	wantSame(t, got.Frames[1].Text(), "A pear.")
	var asked [][]any
	for _, request := range s.Model().Requests() {
		asked = append(asked, []any{request.Prompt, request.Thinking, len(request.Tools), strings.Contains(request.Text(), "quinces")})
	}
	wantSame(t, asked, [][]any{{"--help\n@AGENTS.md", "low", 0, false}, {"Another", "high", 0, false}})
	wantSame(t, len(s.Pis().SessionFiles()), 0)
}

func TestAModelThatFails(t *testing.T) {
	s := newStage(t)
	s.Reply(harness.Reply{Failure: "no such key"})
	_, err := replay.Run(s.ctx, replay.Builtin, replay.Options{}, []replay.Action{{Type: "model", Prompt: "Hi"}})
	wantFailure(t, err, `action 1 (model "Hi"): the model failed: no such key`)
}

func TestCancellingEndsPiAndNode(t *testing.T) {
	s := newStage(t)
	s.Model().Hold("")
	s.Reply(harness.Reply{Text: "Too late."})
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	factory := s.sample("list.ts")
	ended := make(chan error, 1)
	go func() {
		_, err := replay.Run(ctx, factory, replay.Options{}, []replay.Action{{Type: "model", Prompt: "Hi"}})
		ended <- err
	}()
	s.Must(s.Model().WaitHeld(t.Context()))
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
