-- Subcommands about what Pi does to the user's files.
local notify = require("pivi.notify")
local registry = require("pivi.session.registry")

local M = {}

---@type table<string, pivi.Subcommand>
M.subcommands = {
  trail = {
    run = function()
      local session = registry.active()
      local places = session and require("pivi.workspace.trail").list(session) or {}
      if #places == 0 then
        return notify.info("Pi has changed nothing yet")
      end
      require("pivi.ui.lists").open("trail", places)
    end,
  },
  follow = {
    run = function()
      require("pivi.workspace.follow").toggle()
    end,
  },
}

return M
