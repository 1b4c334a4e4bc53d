package harness_test

import (
	"context"
	"errors"
	"testing"

	"pivi/harness"
	"pivi/harness/neovim"
	"pivi/harness/rpcmode"
	"pivi/harness/wait"
	"pivi/internal/term/screen"
	"pivi/test/worldtest"
)

// board is a kind of target that the harness has never heard of. It shows what it was last sent.
type board struct {
	text string
	busy error
}

func boardIn(w *worldtest.World) *board {
	return harness.TargetOf(w.World, func(*harness.World) *board { return &board{} })
}

func (b *board) Ready(context.Context) error { return nil }

func (b *board) Send(_ context.Context, input harness.Input) error {
	text, _ := input.(harness.Text)
	b.text = string(text)
	return nil
}

func (b *board) Screen() screen.Frame { return screen.Frame{Rows: [][]screen.Cell{{{Text: b.text}}}} }

func (b *board) AtRest(context.Context, wait.Rest) error { return b.busy }

func (b *board) Close(_ context.Context, found *harness.Findings) {
	found.Cleanup = append(found.Cleanup, "the board was closed")
}

func TestANewKindOfTargetIsShownWaitedForAndClosed(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	neovim.In(w.World)
	w.Must(boardIn(w).Send(t.Context(), harness.Text("x")))
	equal(t, w.Screen().Text(), "x")

	boardIn(w).busy = wait.Final(errors.New("the board is busy"))
	fails(t, w.Settle(t.Context()), "the board is busy")
	boardIn(w).busy = nil
	w.Must(w.Settle(t.Context()))
	equal(t, w.End().Cleanup, []string{"the board was closed"})
}

func TestATargetRefusesInputThatItHasNoUseFor(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	fails(t, rpcmode.In(w.World).Send(t.Context(), harness.Keys("i")), "takes no harness.Keys")
	fails(t, neovim.In(w.World).Send(t.Context(), harness.Prompt("Hi")), "takes no harness.Prompt")
}
