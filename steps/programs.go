package steps

import (
	"fmt"
	"strconv"

	"pivi/harness/sandbox"
	"pivi/internal/proc/standin"
)

func init() {
	register(aboutPrograms, []definition{
		{
			`a program {string} that prints {string}`, `a program "gh" that prints "No pull requests"`,
			"Puts a stand-in first on PATH, which records its calls. It prints the text, with a final newline unless it is empty.",
			vetted{vetProgram, func(s *Scenario, name, text string) error { return s.answer(name, "", 0, text) }},
		},
		{
			`a program {string} that prints:`, `a program "gh" that prints:`,
			"The same, for several lines.",
			vetted{vetProgram, func(s *Scenario, name, text string) error { return s.answer(name, "", 0, text) }},
		},
		{
			`a program {string} that fails with code {int} and {string}`, `a program "gh" that fails with code 4 and "Not logged in"`,
			"The same, but the text goes to standard error, and the program exits with that code.",
			vetted{vetFailingProgram, func(s *Scenario, name string, code int, text string) error { return s.answer(name, "", code, text) }},
		},
		{
			`a program {string} that prints {string} when given {words}`, `a program "gh" that prints "#7" when given "pr list"`,
			"An answer for the calls whose arguments hold the text. The newest that fits comes first, and then the newest with no " +
				"`when given`. A call with no answer fails with code 127, and breaks the script guard.",
			vetted{vetProgram, func(s *Scenario, name, text, when string) error { return s.answer(name, when, 0, text) }},
		},
		{
			`a program {string} that, when given {words}, prints:`, `a program "gh" that, when given "pr view", prints:`,
			"The same, for several lines.",
			vetted{vetProgram, func(s *Scenario, name, when, text string) error { return s.answer(name, when, 0, text) }},
		},
		{
			`a program {string} that fails with code {int} and {string} when given {words}`,
			`a program "gh" that fails with code 1 and "No such branch" when given "pr merge"`,
			"The same, for a failure.",
			vetted{vetFailingProgram, func(s *Scenario, name string, code int, text, when string) error {
				return s.answer(name, when, code, text)
			}},
		},
		{
			`a program {string} that reads its input`, `a program "pbcopy" that reads its input`,
			"The stand-in reads standard input before it answers: to its end, a second of silence, or 8 MiB. With no answers it just succeeds.",
			vetted{
				func(r *rehearsal, texts ...string) error {
					r.facts["input of "+texts[0]] = true
					return vetProgram(r, texts...)
				},
				func(s *Scenario, name string) error {
					return s.withStandIns(func(set *standin.Set) error { return set.ReadInput(name) })
				},
			},
		},
	})
}

func vetProgram(r *rehearsal, texts ...string) error {
	r.facts["program "+texts[0]] = true
	return sandbox.CheckStandIn(texts[0])
}

func vetFailingProgram(r *rehearsal, texts ...string) error {
	if err := vetProgram(r, texts...); err != nil {
		return err
	}
	if code, _ := strconv.Atoi(texts[1]); code < 1 || code > 255 {
		return fmt.Errorf("a program fails with a code from 1 to 255, not %d", code)
	}
	return nil
}

func (s *Scenario) withStandIns(use func(*standin.Set) error) error {
	set, err := s.world.Sandbox().StandIns(func(text string) { s.world.Timeline().Note("program", text) })
	if err != nil {
		return err
	}
	return use(set)
}

func (s *Scenario) answer(name, when string, code int, text string) error {
	if text != "" {
		text += "\n"
	}
	return s.withStandIns(func(set *standin.Set) error { return set.Add(name, standin.Answer{When: when, Text: text, Code: code}) })
}
