package harness

import (
	"context"

	"pivi/harness/wait"
	"pivi/internal/term/screen"
)

// Target is a program that a scenario drives. Each kind has a package of its own, which joins a world
// through TargetOf, and starts its program when that is first needed.
type Target interface {
	// Ready starts the program if need be. Once that has ended, it returns a final error that says how.
	Ready(ctx context.Context) error
	// Send returns once the program has taken the input. It refuses a kind of input that it has no use for.
	Send(ctx context.Context, input Input) error
	// Screen is what the program last showed, or has no rows. Any goroutine may call it.
	Screen() screen.Frame
	// AtRest says what the program still has to do. It starts nothing.
	AtRest(ctx context.Context, rest wait.Rest) error
	// Close ends the program, and adds what it finds. The Pis in RPC mode have been stopped by then.
	Close(ctx context.Context, found *Findings)
}

// Modal is a target whose program can stop and wait for a key.
type Modal interface {
	Target
	// AtPrompt reports whether a message waits to be dismissed.
	AtPrompt(ctx context.Context) bool
	// Dismiss clears that message.
	Dismiss(ctx context.Context)
	// Escape backs out of whatever waits for a key. It is for after the last step.
	Escape(ctx context.Context)
}

// ClosePreparer is a target that has to act in the take-down before the Pis are stopped.
type ClosePreparer interface {
	Target
	BeforeClose(ctx context.Context, found *Findings)
}

// PiTarget is a target that is a Pi of the scenario's own.
type PiTarget interface {
	Target
	// Started reports whether a Pi has been started, which may have ended since.
	Started() bool
	// Quit has Pi end in an orderly way, and waits for that.
	Quit(ctx context.Context) error
	// Restart quits Pi if it runs, and starts another that goes on in its session.
	Restart(ctx context.Context) error
}

// Input is something that a user does: Keys, Text, Bytes, Paste, Command, Prompt, Shell or Size.
type Input interface{ isInput() }

type (
	// Keys are in Neovim's notation.
	Keys string
	// Text is typed letter for letter.
	Text string
	// Bytes go to a terminal as they are.
	Bytes string
	// Paste comes as from the clipboard.
	Paste string
	// Command is an Ex command.
	Command string
	// Prompt is a message for Pi.
	Prompt string
	// Shell is a command that the user has Pi run, as after a "!" in its terminal.
	Shell string
	// Size is the screen's new size.
	Size struct{ Columns, Rows int }
)

func (Keys) isInput()    {}
func (Text) isInput()    {}
func (Bytes) isInput()   {}
func (Paste) isInput()   {}
func (Command) isInput() {}
func (Prompt) isInput()  {}
func (Shell) isInput()   {}
func (Size) isInput()    {}

// TargetOf returns the world's target of one kind, which create makes on first use.
func TargetOf[T Target](w *World, create func(*World) T) T {
	if existing := targetsThatAre[T](w); len(existing) > 0 {
		return existing[0]
	}
	target := create(w)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.targets = append(w.targets, target)
	return target
}

// targetsThatAre returns those of a type or an interface, oldest first.
func targetsThatAre[T Target](w *World) (found []T) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, target := range w.targets {
		if typed, ok := target.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

// Screen returns what the first target that has a screen last showed, also after the take-down. It starts nothing.
func (w *World) Screen() screen.Frame {
	for _, target := range targetsThatAre[Target](w) {
		if frame := target.Screen(); len(frame.Rows) > 0 {
			return frame
		}
	}
	return screen.Frame{}
}
