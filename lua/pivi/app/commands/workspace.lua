-- Subcommands about what Pi does to the user's files.
local config = require("pivi.base.config")
local notify = require("pivi.base.notify")
local registry = require("pivi.session.registry")

local M = {}

---@type table<string, pivi.Subcommand>
M.subcommands = {
  trail = {
    run = function()
      local session = registry.active()
      local places = session and require("pivi.features.follow.trail").list(session) or {}
      if #places == 0 then
        return notify.info("Pi has changed nothing yet")
      end
      require("pivi.ui.lists").open("trail", places)
    end,
  },
  review = {
    argument = "[on or off]",
    complete = function()
      return { "on", "off" }
    end,
    run = function(argument)
      local wanted = ({ on = true, off = false, [""] = not config.review() })[argument:lower()]
      if wanted == nil then
        notify.error("usage: :Pi review [on or off]")
      elseif argument ~= "" or not require("pivi.features.review.actions").enter() then
        vim.g.pivi_review = wanted
        local edits = require("pivi.features.review.queue").shown() and "later edits" or "edits"
        notify.info(
          wanted and "review is on: each edit waits for you" or ("review is off: %s apply at once"):format(edits)
        )
      end
    end,
  },
  edit = {
    argument = "{instruction}",
    range = true,
    run = function(instruction, command)
      require("pivi.features.inline.command").run(instruction, command)
    end,
  },
  follow = {
    run = function()
      require("pivi.features.follow.window").toggle()
    end,
  },
}

return M
