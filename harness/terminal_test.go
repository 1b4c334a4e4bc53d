package harness_test

import (
	"strings"
	"testing"

	"pivi/guards"
	"pivi/harness"
	"pivi/test/worldtest"
)

func TestATerminalsScreenKeepsUpWithItsKeys(t *testing.T) {
	w := cleanWorld(t, harness.Config{Terminal: true})
	w.Must(w.Nvim().Press(t.Context(), "i"))
	for count := 1; count <= 30; count++ {
		w.Must(w.Nvim().Type(t.Context(), "日"))
		w.Must(w.Settle(t.Context()))
		equal(t, w.Screen().Lines()[0], strings.Repeat("日", count))
	}
	w.Must(w.Nvim().Paste(t.Context(), strings.Repeat("a line\n", 20000)))
	equal[any](t, w.Eval(`return vim.fn.line("$")`), int64(20001))
	fails(t, w.Nvim().Press(t.Context(), "<D-s>"), "the terminal has no key <D-s>")
}

func TestAnErrorInATerminalIsAViolation(t *testing.T) {
	w := worldtest.New(t, harness.Config{Terminal: true})
	w.Must(w.Nvim().Run(t.Context(), "NoSuchCommand"))
	violations := guards.Check(w.End())
	if len(violations) != 1 {
		t.Fatalf("violations: %q", violations)
	}
	contains(t, violations[0].Detail, "E492")
}
