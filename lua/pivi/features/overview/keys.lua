-- The keys of the overview. Their mappings, their hints and the `g?` list all come from this table.
local page = require("pivi.ui.page")

---@type pivi.PageKey[]
return {
  { name = "go", keys = { ["<CR>"] = "n" }, description = "Go to the session, and to what waits there", hint = "go" },
  { name = "prompt", keys = { i = "n" }, description = "Go to its prompt", hint = "prompt" },
  { name = "abort", keys = { ["<C-c>"] = "n" }, description = "Abort its run", hint = "abort" },
  { name = "stop", keys = { D = "n" }, description = "Stop the session", hint = "stop" },
  { name = "start", keys = { o = "n" }, description = "Start another session", hint = "start" },
  { name = "stored", keys = { p = "n" }, description = "Look through the stored sessions" },
  page.LIST_KEY,
  page.CLOSE_KEY,
}
