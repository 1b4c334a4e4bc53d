package plugin

import (
	_ "embed"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/luatest"
)

//go:embed testdata/folds.lua
var foldsLua string

// Neovim moves manual folds by other rules in Insert mode.
func TestFoldsKeepToTheirEntries(t *testing.T) {
	actions := []string{"call", "call", "thinking", "answer", "grow", "grow", "grow", "finish", "fail", "truncate", "reopen", "split"}
	step := rapid.Custom(func(t *rapid.T) map[string]any {
		return map[string]any{
			"action": rapid.SampledFrom(actions).Draw(t, "action"),
			"back":   rapid.IntRange(0, 2).Draw(t, "back"),
			"lines":  rapid.IntRange(0, 9).Draw(t, "lines"),
			"draw":   rapid.Bool().Draw(t, "draw"),
		}
	})
	for mode, keys := range map[string]string{"n": "<Esc>", "i": "i"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			nvim := luatest.Start(t)
			nvim.Exec(t, nil, `vim.api.nvim_input(...)`, keys)
			rapid.Check(t, func(t *rapid.T) {
				var fault, seen string
				nvim.Exec(t, &fault, foldsLua, rapid.SliceOfN(step, 1, 14).Draw(t, "steps"))
				if nvim.Exec(t, &seen, `return vim.fn.mode()`); fault != "" || seen != mode {
					t.Fatalf("in mode %s: %s", seen, fault)
				}
			})
		})
	}
}
