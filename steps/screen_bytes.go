package steps

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"pivi/harness"
	"pivi/harness/wait"
)

var controls = strings.NewReplacer(`\e`, "\x1b", `\a`, "\a", `\r`, "\r")

func init() {
	register(aboutScreen, []definition{
		{
			`the terminal sends {sought} to Pi`, `the terminal sends "\e[<64;5;5M" to Pi`,
			"Bytes as they are, such as those of the mouse or of a key's release. `\\e` is ESC, `\\a` BEL and `\\r` CR.",
			vetted{needsTerminal, func(s *Scenario, text string) error {
				return s.display.Send(s.ctx, harness.Bytes(controls.Replace(text)))
			}},
		},
		{
			`Pi wrote {sought} to its terminal`, `Pi wrote "\e]777;notify" to its terminal`,
			"The output since Pi's last start holds these bytes, written in the same way.",
			vetted{needsTerminal, func(s *Scenario, text string) error {
				return s.withPi(func(context.Context) error { return s.expectWritten(text, true) })
			}},
		},
		{
			`Pi did not write {sought} to its terminal`, `Pi did not write "\e]52" to its terminal`,
			"The opposite.",
			vetted{needsTerminal, func(s *Scenario, text string) error {
				return s.withSettledPi(func() error { return s.expectWritten(text, false) })
			}},
		},
		{
			`the terminal's bell rang {int} time(s)`, `the terminal's bell rang 1 time`,
			"It has rung exactly so often since Pi's last start, once nothing is in flight.",
			vetted{needsTerminal, bellRang},
		},
	})
}

func needsTerminal(r *rehearsal, _ ...string) error {
	if !r.facts[inTerminal] {
		return errors.New(`put "` + inTerminal + `" before this step`)
	}
	return nil
}

func (s *Scenario) expectWritten(text string, wanted bool) error {
	written, err := s.terminal.Terminal().Written()
	switch {
	case err != nil:
		return wait.Final(err)
	case strings.Contains(written, controls.Replace(text)) == wanted:
		return nil
	case wanted:
		return mismatch("Pi to write "+text, fmt.Sprintf("%d bytes without that", len(written)))
	}
	return mismatch("Pi not to write "+text, "it has")
}

func bellRang(s *Scenario, wanted int) error {
	check := func() error {
		if count := s.terminal.Terminal().Bells(); count != wanted {
			return mismatch(fmt.Sprintf("the bell to ring %d time(s)", wanted), strconv.Itoa(count))
		}
		return nil
	}
	if err := s.withPi(func(context.Context) error { return check() }); err != nil {
		return err
	}
	return s.withSettledPi(check)
}
