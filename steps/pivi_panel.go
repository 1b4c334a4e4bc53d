package steps

import (
	"context"
	_ "embed"
	"fmt"

	"pivi/harness"
	"pivi/harness/neovim"
	"pivi/harness/wait"
)

//go:embed lua/pivi_part.lua
var piviPartLua string

// part is one of pivi's two buffers.
type part struct{ name, filetype string }

var (
	transcript = part{"the transcript", "pivi"}
	prompt     = part{"the prompt", "pivi-prompt"}
)

func init() {
	register(aboutPivi, []definition{
		{
			`I go to the transcript`, `I go to the transcript`,
			"Presses the keys that lead to the transcript's window, in Normal mode.",
			transcript.enter,
		},
		{
			`I go to the prompt`, `I go to the prompt`,
			"Presses the keys that lead to the prompt's window, in Normal mode.",
			prompt.enter,
		},
		{
			`the transcript contains {sought}`, `the transcript contains "Hello."`,
			"The buffer of the transcript on screen holds the text, folded or not.",
			transcript.expect(expectContains),
		},
		{
			`the transcript does not contain {sought}`, `the transcript does not contain "secret"`,
			"A transcript is on screen, and its buffer does not hold the text.",
			func(s *Scenario, text string) error {
				return s.atRest(func() error {
					return transcript.with(s, func(_ int, seen string) error {
						if err := expectLacks(transcript.name, seen, text); err != nil {
							return wait.Final(err)
						}
						return nil
					})
				})
			},
		},
		{
			`the transcript is:`, `the transcript is:`,
			"The transcript's buffer is exactly the text.",
			transcript.expect(expectEqual),
		},
		{
			`the prompt is {string}`, `the prompt is "half a thought"`,
			"The draft in the prompt on screen is exactly the text.",
			prompt.expect(expectEqual),
		},
	})
}

// with waits until the part is on screen and use passes.
func (p part) with(s *Scenario, use func(window int, text string) error) error {
	return s.inEditor(func(ctx context.Context, editor *neovim.Editor) error {
		var found struct {
			Window int    `msgpack:"window"`
			Text   string `msgpack:"text"`
		}
		if err := editor.Lua(ctx, piviPartLua, &found, p.filetype); err != nil {
			return err
		}
		if found.Window == 0 {
			return mismatch("a window that shows "+p.name, "none")
		}
		return use(found.Window, found.Text)
	})
}

func (p part) expect(check func(subject, seen, text string) error) func(*Scenario, string) error {
	return func(s *Scenario, text string) error {
		return p.with(s, func(_ int, seen string) error { return check(p.name, seen, text) })
	}
}

func (p part) enter(s *Scenario) error {
	var number int
	if err := p.with(s, func(window int, _ string) error { number = window; return nil }); err != nil {
		return err
	}
	return s.editor.Send(s.ctx, harness.Keys(fmt.Sprintf(`<C-\><C-n>%d<C-w>w`, number)))
}
