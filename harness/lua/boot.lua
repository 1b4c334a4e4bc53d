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

require("e2e_harness.activity").watch()
require("e2e_harness.errors").watch()
require("e2e_harness.pickers").watch()
require("e2e_harness.farewell").watch(options.failures)
