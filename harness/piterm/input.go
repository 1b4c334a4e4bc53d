package piterm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"pivi/harness"
	"pivi/harness/wait"
	"pivi/internal/term/keys"
)

// Send takes all but an Ex command. Only a size does not start Pi.
func (t *Target) Send(ctx context.Context, input harness.Input) error {
	if size, ok := input.(harness.Size); ok {
		return t.resize(ctx, size)
	}
	if err := t.Ready(ctx); err != nil {
		return err
	}
	p := t.pi.Load()
	switch input := input.(type) {
	case harness.Keys:
		return p.press(ctx, string(input))
	case harness.Text:
		return p.press(ctx, keys.Literal(string(input)))
	case harness.Bytes:
		return p.strike(ctx, func() string { return string(input) })
	case harness.Paste:
		return p.strike(ctx, func() string { return p.tty.Pasted(string(input)) })
	case harness.Prompt:
		return p.submit(ctx, string(input))
	case harness.Shell:
		return p.submit(ctx, "!"+string(input))
	}
	return fmt.Errorf("a Pi in its terminal takes no %T", input)
}

func (p *pi) press(ctx context.Context, notation string) error {
	strokes, err := keys.Strokes(notation)
	for _, stroke := range strokes {
		if err == nil {
			err = p.strike(ctx, func() string { return stroke })
		}
	}
	return err
}

// strike sends input as a user would who first sees what the last did, and returns once Pi has it or has ended.
func (p *pi) strike(ctx context.Context, input func() string) error {
	if err := errors.Join(p.world.WaitForRest(ctx, wait.Paused), p.running()); err != nil {
		return err
	}
	p.world.Timeline().MarkInput()
	bounded, cancel := context.WithTimeout(ctx, p.world.Config().Timeout)
	defer cancel()
	if err := p.tty.Write(bounded, input()); err != nil {
		return fmt.Errorf("the Pi in the terminal does not read its keys: %w", err)
	}
	return p.world.Wait(ctx, func(ctx context.Context) error {
		if _, err := p.catchUp(ctx); !errors.Is(err, errElsewhere) && !p.ended() {
			return err
		}
		return nil
	})
}

// CheckPrompt refuses a text that Pi's editor would take for keys.
func CheckPrompt(text string) error {
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }) {
		return errors.New(`a prompt in Pi's terminal cannot hold a control character; send keys with "I press"`)
	}
	return nil
}

// submit pastes the text in place of any draft, since a completion's menu would take the Enter after typed letters.
func (p *pi) submit(ctx context.Context, text string) error {
	if err := errors.Join(CheckPrompt(text), p.world.WaitForRest(ctx, wait.Paused), p.running()); err != nil {
		return err
	}
	err := p.world.Wait(ctx, func(ctx context.Context) error {
		state, err := p.catchUp(ctx)
		switch {
		case p.ended():
			return p.running()
		case err != nil:
			return err
		case !state.EditorHasKeys:
			return wait.Final(errors.New("a dialog or a component has the keys, and not Pi's editor: answer or close it first"))
		}
		return p.link().Ask(ctx, "clear", nil, nil)
	})
	if err != nil {
		return err
	}
	// After a backslash, Enter would begin a line. Pi trims the space.
	if strings.HasSuffix(text, `\`) {
		text += " "
	}
	if err := p.strike(ctx, func() string { return p.tty.Pasted(text) + "\r" }); err != nil {
		return err
	}
	return p.world.Wait(ctx, func(ctx context.Context) error {
		if err := p.world.AtRest(ctx, wait.Paused); err != nil {
			return err
		}
		if state, _ := p.catchUp(ctx); state.PutAside > 0 {
			return wait.Final(errors.New("an earlier command has not ended, so Pi has only put this prompt aside"))
		}
		return nil
	})
}

// CheckSize refuses a size that no terminal has.
func CheckSize(size harness.Size) error {
	if size.Columns < 1 || size.Rows < 1 || size.Columns > 1000 || size.Rows > 1000 {
		return fmt.Errorf("the terminal cannot be %d columns by %d rows: give 1 to 1000 of each", size.Columns, size.Rows)
	}
	return nil
}

func (t *Target) resize(ctx context.Context, size harness.Size) error {
	if err := CheckSize(size); err != nil {
		return err
	}
	t.size = size
	p := t.pi.Load()
	if p == nil || p.ended() {
		return nil
	}
	t.world.Timeline().MarkAction()
	if err := p.tty.Resize(size.Columns, size.Rows); err != nil {
		return err
	}
	return t.world.Wait(ctx, func(ctx context.Context) error {
		state, err := p.catchUp(ctx)
		switch {
		case p.ended() || errors.Is(err, errElsewhere):
			return nil
		case err == nil && (state.Columns != size.Columns || state.Rows != size.Rows):
			return fmt.Errorf("the terminal is still %d columns by %d rows to Pi", state.Columns, state.Rows)
		}
		return err
	})
}
