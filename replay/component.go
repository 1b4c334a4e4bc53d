// Package replay feeds one of Pi's terminal components a list of actions, and records a frame after each.
//
// It calls the component's own methods and nothing else. There is no focus, cursor, transcript or
// streaming, as there is in Pi's interactive host.
package replay

import "context"

// Component draws lines for a width. It may also be an [InputHandler], a [ModelResultHandler] and an
// io.Closer, which [Run] closes at the end.
type Component interface {
	Render(width int) ([]string, error)
}

// InputHandler is a component that takes input. Any other ignores it.
type InputHandler interface {
	HandleInput(data string) error
}

// ModelResultHandler is a component that takes the answer to a model action. Any other ignores it.
type ModelResultHandler interface {
	HandleModelResult(response ModelCall) error
}

// Host is what a component may ask of the replay, from any goroutine.
type Host interface {
	// RequestRender adds no frame. It is counted in the next frame's Renders.
	RequestRender()
}

// Factory makes a new component, which lives no longer than ctx.
type Factory func(ctx context.Context, host Host) (Component, error)

// ModelRequest is a question for a model.
type ModelRequest struct {
	Prompt   string
	Model    string // empty for Pi's default
	Thinking string
}

// ModelCall is a question with its answer.
type ModelCall struct {
	Prompt string `json:"prompt"`
	Model  string `json:"model"` // the one that answered
	Text   string `json:"text"`
}

// ModelRunner answers model actions.
type ModelRunner func(ctx context.Context, request ModelRequest) (ModelCall, error)
