-- The `User` events that tell the editor of the sessions.
local events = require("pivi.session.events")
local overview = require("pivi.features.overview")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local status = require("pivi.session.status")

local M = {}

local ASKING = { question = "PiviQuestion", review = "PiviReview" }

---@param name string
---@param data table
local function fire(name, data)
  vim.api.nvim_exec_autocmds("User", { pattern = name, modeline = false, data = data })
end

---Outside pivi's own work, since a handler may run any command.
---@param name string
---@param session pivi.Session
---@param fields table
local function fire_for(name, session, fields)
  scheduler.outside(function()
    fire(name, vim.tbl_extend("error", status.brief(session), fields, { in_view = overview.in_view(session) }))
  end)
end

---@type pivi.Status?
local announced

local function announce_status()
  local active = status.of(registry.active())
  if not vim.deep_equal(active, announced) then
    announced = active
    fire("PiviStatus", active)
  end
end

---@param session pivi.Session
---@param ending pivi.Ending
local function announce_end(session, ending)
  if ending.outcome == "failed" then
    fire_for("PiviFailure", session, { text = ending.cause })
  end
  if ending.of_run then
    fire_for("PiviRunEnd", session, { outcome = ending.outcome })
  end
end

function M.watch()
  events.on("changed", announce_status)
  events.on("ended", announce_end)
  events.on("asked", function(session, kind, words)
    fire_for(ASKING[kind], session, { text = words })
  end)
end

return M
