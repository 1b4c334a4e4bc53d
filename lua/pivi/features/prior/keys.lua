-- The keys of the page of stored sessions. Their mappings, their hints and the `g?` list all come from this table.
local page = require("pivi.ui.page")

---@type pivi.PageKey[]
return {
  { name = "go", keys = { ["<CR>"] = "n" }, description = "Resume the session", hint = "resume" },
  { name = "search", keys = { s = "n" }, description = "Search for other words", hint = "search" },
  page.LIST_KEY,
  page.CLOSE_KEY,
}
