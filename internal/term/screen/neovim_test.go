package screen_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pivi/internal/term/screen"
	"pivi/test/luatest"
)

func attach(t *testing.T) (*luatest.Nvim, *screen.Grid) {
	t.Helper()
	nvim := luatest.Start(t)
	grid := &screen.Grid{}
	nvim.Client.Subscribe("redraw", func(args []any) { grid.Apply(args) })
	options := map[string]any{"ext_linegrid": true, "ext_hlstate": true}
	if err := nvim.Client.Call(t.Context(), "nvim_ui_attach", nil, 41, 12, options); err != nil {
		t.Fatal(err)
	}
	return nvim, grid
}

func TestFrameMatchesNeovimsOwnScreen(t *testing.T) {
	nvim, grid := attach(t)
	nvim.Exec(t, nil, `
		for i = 1, 200 do vim.fn.setline(i, i .. (" 世界 e\u{301} 🙂"):rep(i % 5)) end
		vim.cmd("set noshowcmd shortmess+=I | vsplit")`)
	keys := rapid.SampledFrom([]string{"\x05", "\x19", "\x04", "\x15", "3\x05", "\x17w", "\x17>", "\x17o", "\x17v", "ddggP", "50G"})
	// Neovim may draw again once it has answered, so the frame is taken at the moment that it is read.
	var got []string
	nvim.Client.Subscribe("drawn", func([]any) { got = grid.Frame().Lines() })
	rapid.Check(t, func(t *rapid.T) {
		var want []string
		nvim.Exec(t, &want, `
			if vim.fn.winnr("$") > 2 then vim.cmd.only() end
			vim.cmd("silent! normal! " .. ...)
			vim.cmd.redraw()
			vim.rpcnotify(1, "drawn")
			local lines = {}
			for row = 1, vim.o.lines do
				local cells = {}
				for col = 1, vim.o.columns do cells[col] = vim.fn.screenstring(row, col) end
				lines[row] = table.concat(cells):gsub(" +$", "")
			end
			return lines`, keys.Draw(t, "keys"))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestFrameHoldsNeovimsHighlightsAndCursor(t *testing.T) {
	nvim, grid := attach(t)
	nvim.Exec(t, nil, `
		vim.api.nvim_set_hl(0, "Normal", { fg = 0xeeeeee, bg = 0x111111 })
		vim.api.nvim_set_hl(0, "Loud", { fg = 0xff0000, bold = true })
		vim.fn.setline(1, "界ab")
		vim.api.nvim_buf_set_extmark(0, vim.api.nvim_create_namespace(""), 0, 3, { end_col = 4, hl_group = "Loud" })
		vim.cmd("normal! $")
		vim.cmd.redraw()
		vim.api.nvim__redraw({ cursor = true, flush = true })`)
	frame := grid.Frame()
	loud := frame.Rows[0][2]
	plain := frame.Rows[0][3]
	if loud.Text != "a" || loud.Style != (screen.Style{Foreground: screen.RGB(0xff0000), Bold: true}) {
		t.Errorf("highlighted cell = %+v", loud)
	}
	if !slices.Contains(loud.Groups, "Loud") || slices.Contains(plain.Groups, "Loud") {
		t.Errorf("groups = %q, then %q", loud.Groups, plain.Groups)
	}
	if frame.Cursor != (screen.Position{Col: 3}) || frame.Mode != "normal" || frame.Default.Background != screen.RGB(0x111111) {
		t.Errorf("cursor %v, mode %q, default %+v", frame.Cursor, frame.Mode, frame.Default)
	}
}
