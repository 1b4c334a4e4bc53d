package harness_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pivi/harness"
	"pivi/harness/neovim"
	"pivi/test/worldtest"
)

func waitForText(t *testing.T, w *worldtest.World, text string) {
	t.Helper()
	w.Must(w.Wait(t.Context(), func(context.Context) error {
		for _, frame := range w.Timeline().RecentScreens() {
			if strings.Contains(frame.Text(), text) {
				return nil
			}
		}
		return errors.New("the screen does not show " + text)
	}))
}

func TestKeysAreRealInput(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Must(w.Resize(t.Context(), 40, 10))
	e := w.Nvim()
	long := strings.Repeat("é<Esc>\\|", 2000)
	w.Eval(`vim.keymap.set("n", "Q", "i")`)
	w.Must(e.Press(t.Context(), "Q"))
	w.Must(e.Type(t.Context(), "one\ntwo\n"+long))
	w.Must(e.Run(t.Context(), ":1"))
	w.Must(e.Press(t.Context(), "Vj"))
	w.Must(e.Run(t.Context(), ":s/o/<0>/"))
	equal[any](t, w.Eval(`return vim.fn.getline(1, "$")`), []any{"<0>ne", "tw<0>", long})

	w.Must(w.Resize(t.Context(), 50, 12))
	columns, rows := w.Screen().Size()
	equal(t, []int{columns, rows}, []int{50, 12})
	fails(t, w.Resize(t.Context(), 0, 0), "cannot be 0 columns")
}

func TestAMappedCtrlCIsAKeyAmidARedraw(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Eval(`
		vim.keymap.set("n", "<C-c>", "A!<Esc>")
		-- Between any two events Neovim now reads its input as a long redraw does, with interrupts on.
		vim.api.nvim_create_autocmd("SafeState", { callback = function() vim.cmd("for i in range(10000) | endfor") end })
	`)
	// Only some presses meet that moment.
	const presses = 30
	for range presses {
		w.Must(w.Nvim().Press(t.Context(), "Aa<Esc><c-C>Ab<Esc>"))
	}
	equal[any](t, w.Eval(`return vim.fn.getline(1)`), strings.Repeat("a!b", presses))
}

func TestAnInterruptKeepsTheKeysBeforeIt(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Must(w.Nvim().Press(t.Context(), "ikept<C-c>A too<Esc>"))
	equal(t, w.Eval(`return vim.fn.getline(1)`), "kept too")
}

func TestCtrlCInterruptsACommandEvenWhereItIsMapped(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Eval(`vim.keymap.set("n", "<C-c>", "<Nop>")`)
	w.Must(w.Nvim().Run(t.Context(), `lua cause = select(2, pcall(vim.cmd.sleep, 600))`))
	w.Must(w.Nvim().Press(t.Context(), "<C-c>"))
	equal(t, w.Eval(`return cause:match("Keyboard interrupt")`), "Keyboard interrupt")
}

func TestAHitEnterPromptIsSeenAndWedgesNothing(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	e := w.Nvim()
	const prompt = `print(("line\n"):rep(...) .. "last" .. " words")`
	w.Eval(prompt, 3)
	waitForText(t, w, "last words")
	w.Must(e.Run(t.Context(), `echo "a\nb\nlast words"`))
	contains(t, w.Screen().Text(), "last words")
	w.Must(w.Settle(t.Context()))
	contains(t, w.Timeline().RecentScreens()[0].Text(), "last words")

	w.Eval(prompt, 100)
	w.Must(e.Press(t.Context(), "ityped<Esc>"))
	equal(t, w.Eval(`return vim.fn.getline(1)`), "typed")

	w.Eval(`print("a\nb\nc"); vim.defer_fn(function() vim.fn.setline(1, "later") end, 0)`)
	waitForText(t, w, "later")
	w.Eval(prompt, 100)
}

func TestABlockedEditorShowsItsScreen(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	w.Must(w.Nvim().Press(t.Context(), "ivisible<Esc>g"))
	fails(t, w.Nvim().Lua(shortly(t), "return 1", nil), "waits for a key", "visible")
	fails(t, w.Settle(shortly(t)), "waits for a key")
}

func TestTheTakeDownCopesWithAnyMode(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{"ia", "q:", ":abc", "d", "V", ":qa<CR>", ":call input('x')<CR>", ":call confirm('x')<CR>", ":call getchar()<CR>", ":term<CR>i"} {
		t.Run(keys, func(t *testing.T) {
			w := cleanWorld(t, harness.Config{})
			w.Must(w.Nvim().Press(t.Context(), keys))
		})
	}
}

func TestSettleWaitsForThePluginsQueue(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{Hooks: harness.Hooks{Busy: "return vim.g.busy"}})
	w.Eval(`vim.g.busy = true`)
	fails(t, w.Settle(shortly(t)), "work queued")
	w.Eval(`vim.defer_fn(function() vim.g.busy = false; vim.fn.setline(1, "drained") end, 0)`)
	w.Must(w.Settle(t.Context()))
	contains(t, w.Screen().Text(), "drained")
}

func TestLuaErrorsGoToTheCaller(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	fails(t, w.Nvim().Lua(t.Context(), `error("broken")`, nil), "broken")
	fails(t, w.Nvim().Lua(t.Context(), `return (`, nil), "unexpected symbol")
}

const pick = `vim.ui.select({ 1, 2, 22 }, { prompt = "Number", format_item = function(n) return "item " .. n end },
	function(item, index) vim.g.picked = vim.inspect({ item, index }) end)`

func TestPickersTakeAnswersBeforeAndAfter(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	picked := func(want string) {
		t.Helper()
		w.Must(w.Settle(t.Context()))
		equal[any](t, w.Eval("return vim.g.picked"), want)
	}
	w.Must(w.Pickers().Choose(t.Context(), "item 2"))
	w.Eval(pick)
	picked("{ 2, 2 }")

	w.Eval(pick)
	picker, err := w.Pickers().Await(t.Context())
	w.Must(err)
	equal(t, picker, harness.Picker{Title: "Number", Items: []string{"item 1", "item 2", "item 22"}})
	waitForText(t, w, "3: item 22")
	w.Must(w.Pickers().Answer(t.Context(), "Number", "22"))
	picked("{ 22, 3 }")
	equal(t, w.Eval("return #vim.api.nvim_list_wins()"), any(int64(1)))

	w.Eval(pick)
	w.Must(w.Pickers().Cancel(t.Context()))
	picked("{}")

	w.Eval(`vim.ui.input({ prompt = "Name: " }, function(text) vim.g.picked = text end)`)
	w.Must(w.Pickers().Answer(t.Context(), "Name", "Ada"))
	picked("Ada")

	w.Eval(pick)
	fails(t, w.Pickers().Choose(t.Context(), "item"), "more than one item", "item 22")
	w.Eval(pick)
	fails(t, w.Pickers().Choose(t.Context(), "kiwi"), "no item")
}

func TestAnInitFilesPickerStaysInCharge(t *testing.T) {
	t.Parallel()
	init := filepath.Join(t.TempDir(), "init.lua")
	equal(t, os.WriteFile(init, []byte(`vim.ui.select = function(items, _, choose) choose(items[1], 1) end`), 0o600), nil)
	w := cleanWorld(t, harness.Config{Init: init})
	w.Eval(pick)
	equal(t, w.Eval("return vim.g.picked"), "{ 1, 1 }")
	w.Must(w.Pickers().Choose(t.Context(), "22"))
	w.Eval(pick)
	w.Must(w.Settle(t.Context()))
	equal(t, w.Eval("return vim.g.picked"), "{ 22, 3 }")
}

func TestTheSandboxIsClosed(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "not for the sandbox")
	w := cleanWorld(t, harness.Config{})
	equal(t, w.Eval("return vim.env.OPENAI_API_KEY"), nil)
	contains(t, fmt.Sprint(w.Eval("return vim.uv.os_homedir()")), w.Sandbox().Root())
	fails(t, w.Sandbox().WriteFile("../../escape", nil), "outside the sandbox")
	equal(t, filepath.Base(w.Sandbox().Mask(w.Sandbox().Root())), "pivi-e2e-XXXXXXXX")
	kept := t.TempDir()
	w.Must(w.Sandbox().WriteFile("a/b.txt", nil))
	w.Must(w.Sandbox().CopyTo(kept))
	_, err := os.Stat(filepath.Join(kept, "project", "a", "b.txt"))
	w.Must(err)
}

func TestARestartLetsAnEditorThatIsAlreadyLeavingFinish(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	// The hook serves requests from before the restart begins until long after.
	w.Eval(`
		local findings, asked = require("e2e_harness.findings"), false
		local prepare = findings.prepare
		function findings.prepare() asked = true prepare() end
		vim.api.nvim_create_autocmd("VimLeavePre", { callback = function()
			vim.wait(60000, function() return asked end)
			for _ = 1, 500 do pcall(vim.rpcrequest, 1, "refused") end
			vim.fn.writefile({ "finished" }, "hook.txt")
		end })`)
	w.Must(w.Nvim().Run(t.Context(), "qall"))
	w.Must(neovim.In(w.World).Restart(t.Context()))
	equal(t, w.Eval(`return vim.fn.readfile("hook.txt")[1]`), "finished")
}
