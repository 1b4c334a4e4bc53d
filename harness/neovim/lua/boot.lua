-- Runs before any init file or plugin, while Neovim waits for its UI.

---@type { sources: table<string, string>, plugins: string[], failures: string }
local options = ...

for name, source in pairs(options.sources) do
  package.preload[name] = assert(loadstring(source, "=" .. name))
end

for index = #options.plugins, 1, -1 do
  local plugin = options.plugins[index]:gsub(",", "\\,")
  vim.o.runtimepath = ("%s,%s,%s/after"):format(plugin, vim.o.runtimepath, plugin)
end
-- The intro names Neovim's version, which would end up in snapshots.
vim.opt.shortmess:append("I")

-- Neovim makes no backup of a file in the temporary folder, and so would not save the project's as it does a real one's.
vim.opt.backupskip = { vim.env.TMPDIR .. "/*" }

vim.on_key(function()
  local mode = vim.api.nvim_get_mode().mode
  if mode == "r" or mode == "rm" then
    require("e2e_harness.notify_harness")("key at prompt")
  end
end)
require("e2e_harness.activity").watch()
require("e2e_harness.error_times").watch()
require("e2e_harness.signals").watch()
require("e2e_harness.errors").watch()
require("e2e_harness.pickers").watch()
require("e2e_harness.findings").watch(options.failures)
