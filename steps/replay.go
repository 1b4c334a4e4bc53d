package steps

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"pivi/internal/pi/replayenv"
	"pivi/replay"
	"pivi/replay/actionfile"
)

func init() {
	register(aboutComponents, []definition{
		{
			`I replay {string} with:`, `I replay "list.ts" with:`,
			"Replays a component's module, from the project or else a fixture, with a JSON list of actions.",
			replayModule,
		},
		{
			`frame {int} shows {words}`, `frame 1 shows "Pear"`,
			"The frame's plain text holds the text. Frame 0 is the first render, and frame N follows action N.",
			frameCheck(expectContains),
		},
		{
			`frame {int} does not show {sought}`, `frame 1 does not show "Error"`,
			"The frame's plain text lacks the text.",
			frameCheck(expectLacks),
		},
		{
			`frame {int} is:`, `frame 2 is:`,
			"The frame's plain text, without trailing spaces, is exactly the text.",
			frameCheck(expectEqual),
		},
	})
}

func replayModule(s *Scenario, module, list string) error {
	actions, err := actionfile.Read(strings.NewReader(list))
	if err != nil {
		return fmt.Errorf("the doc string: %w", err)
	}
	ctx := replayenv.With(s.ctx, replayenv.Place{Tools: s.world.Pis().Tools(), Env: s.world.Sandbox().Environ(), Dir: s.world.Sandbox().Project()})
	run := func(path string) error {
		recording, err := replay.Run(ctx, replay.Module(path), replay.Options{}, actions)
		s.frames = recording.Frames
		return err
	}
	if path, err := s.world.Sandbox().Path(module); err == nil {
		if _, err := os.Stat(path); err == nil {
			return run(path)
		}
	}
	return s.withFixture(module, run)
}

func frameCheck(expect func(subject, seen, text string) error) func(*Scenario, int, string) error {
	return func(s *Scenario, number int, text string) error {
		if s.frames == nil {
			return errors.New(`there are no frames: put an "I replay" step before this one`)
		}
		if number >= len(s.frames) {
			return mismatch(fmt.Sprintf("a frame %d", number), fmt.Sprintf("frames 0 to %d", len(s.frames)-1))
		}
		frame := s.frames[number]
		return expect(fmt.Sprintf("frame %d (%s)", number, frame.Label), frame.Text(), text)
	}
}
