package cli

import (
	"context"

	"pivi/replay"
)

// lateBuiltin is the built-in component with its first frames left empty, which is most of a long journal's time.
// That is safe for it alone: a module's render may change its state, or throw.
type lateBuiltin struct {
	replay.Component
	replay.InputHandler
	unseen int
}

func builtinAfter(unseen int) replay.Factory {
	return func(ctx context.Context, host replay.Host) (replay.Component, error) {
		chat, err := replay.Builtin(ctx, host)
		if err != nil {
			return nil, err
		}
		return &lateBuiltin{chat, chat.(replay.InputHandler), unseen}, nil
	}
}

func (b *lateBuiltin) Render(width int) ([]string, error) {
	if b.unseen > 0 {
		b.unseen--
		return nil, nil
	}
	return b.Component.Render(width)
}
