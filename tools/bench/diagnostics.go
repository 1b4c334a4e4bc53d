package main

import (
	"fmt"
	"os"

	"pivi/internal/pi/model"
	"pivi/internal/toolchain"
)

// serverLua attaches the server to each Lua file, and returns once it has shown that it checks them.
const serverLua = `
vim.lsp.config("lua_ls", { cmd = ..., filetypes = { "lua" }, root_dir = vim.fn.getcwd() })
vim.lsp.enable("lua_ls")
vim.cmd("edit broken.lua")
assert(vim.wait(60000, function() return vim.diagnostic.get(0)[1] ~= nil end), "the server has found no error")
vim.cmd("edit 0.lua")`

// cleanEdits returns edits that cause no finding, each in the file of the number that file gives.
func (r *rig) cleanEdits(file func(call int) int) []model.Reply {
	var replies []model.Reply
	for call := range callsInSample {
		arguments := fmt.Sprintf(`{"path":"%d.lua","edits":[{"oldText":"return","newText":"-- more\nreturn"}]}`, file(call))
		replies = append(replies, model.Reply{Calls: []model.Call{{Tool: "edit", Arguments: arguments}}})
	}
	return append(replies, model.Reply{Text: lastWords})
}

// diagnostics times clean edits beside lua-language-server, which says nothing of a file that has no findings.
func diagnostics(r *rig, t *table) {
	server := []string{
		must(must(toolchain.OpenCache(os.Stderr)).LanguageServer(r.ctx)),
		"--logpath=" + r.path("lua-log"), "--metapath=" + r.path("lua-meta"),
	}
	r.folder = "served"
	defer func() { r.folder = "project" }()
	check(os.MkdirAll(r.path(r.folder), 0o700))
	write := func(name, text string) {
		check(os.WriteFile(r.path(r.folder, name), []byte(text), 0o600))
	}
	write("broken.lua", "goto nowhere\n")
	m := t.medians(func(taken figures) {
		for _, side := range []string{"off", "on"} {
			for number := range callsInSample + 1 {
				write(fmt.Sprint(number, ".lua"), "return 1\n")
			}
			e := r.editor()
			e.lua(nil, serverLua, server)
			if side == "off" {
				e.lua(nil, "vim.g.pivi_lsp_timeout = 0")
			}
			taken["open "+side] = e.calls("turn_end", r.cleanEdits(func(int) int { return 0 }))
			taken["closed "+side] = e.calls("turn_end", r.cleanEdits(func(call int) int { return call + 1 }))
			e.lua(nil, "vim.lsp.get_clients()[1]:stop(true)")
			e.quit()
		}
	})
	t.row("A clean edit beside a silent language server, against one with the check for errors off", "ms", m["open on"], m["open off"], 1.5)
	t.row("The same, in a file that is not loaded", "ms", m["closed on"], m["closed off"], 2.5)
}
