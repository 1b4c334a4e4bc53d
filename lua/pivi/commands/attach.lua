-- Subcommands that add to the draft.
local M = {}

---@type table<string, pivi.Subcommand>
M.subcommands = {}

return M
