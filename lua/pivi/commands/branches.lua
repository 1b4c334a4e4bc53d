-- Subcommands that go back in a session.
local M = {}

---@type table<string, pivi.Subcommand>
M.subcommands = {}

return M
