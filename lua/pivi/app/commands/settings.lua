-- Subcommands that change or save the active session. None of their Pi commands writes the global settings.
local models = require("pivi.pi.models")
local notify = require("pivi.base.notify")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local status = require("pivi.session.status")

local M = {}

local LEVELS = { "off", "minimal", "low", "medium", "high", "xhigh", "max" }

---@param run fun(session: pivi.Session, argument: string)
---@param action? pivi.Action
---@return fun(argument: string)
local function when_ready(run, action)
  return function(argument)
    local session = registry.ensure()
    if session then
      session:enqueue({
        action = action or "command",
        run = function()
          run(session, argument)
        end,
      })
    end
  end
end

---@param session pivi.Session
---@param prompt string
---@param items string[]
---@param current? string
---@param choose fun(session: pivi.Session, item: string)
local function pick(session, prompt, items, current, choose)
  scheduler.outside(function()
    vim.ui.select(items, {
      prompt = prompt,
      format_item = function(item)
        return item == current and item .. " (current)" or item
      end,
    }, function(item)
      if item then
        session:enqueue({
          action = "command",
          run = function()
            choose(session, item)
          end,
        })
      end
    end)
  end)
end

---@param session? pivi.Session
---@return string[]
local function model_names(session)
  return vim.tbl_map(models.name, session and session.info.models or {})
end

---The models that a name stands for: by provider/id, else by id, else by any part.
---@param session pivi.Session
---@param wanted string
---@return {provider: string, id: string}[]
local function models_named(session, wanted)
  local ranks = { {}, {}, {} }
  wanted = wanted:lower()
  for _, model in ipairs(session.info.models) do
    local name = (models.name(model) or ""):lower()
    local rank = name == wanted and 1 or model.id:lower() == wanted and 2 or name:find(wanted, 1, true) and 3
    table.insert(ranks[rank] or {}, model)
  end
  return ranks[1][1] and { ranks[1][1] } or ranks[2][1] and ranks[2] or ranks[3]
end

---@param session pivi.Session
---@param wanted string
---@return nil
local function set_model(session, wanted)
  local found = models_named(session, wanted)
  if #found == 0 then
    return notify.error(("no model matches %s; :Pi model lists them"):format(wanted))
  elseif #found > 1 or wanted == "" then
    return pick(session, "Model", vim.tbl_map(models.name, found), status.of(session).model, set_model)
  end
  session.info:choose_model(found[1])
end

---@param session pivi.Session
---@param wanted string
local function set_thinking(session, wanted)
  session:request_first({ type = "get_available_thinking_levels" }, function(data)
    if wanted == "" then
      pick(session, "Thinking level", data.levels, session.info.thinking, set_thinking)
    elseif vim.list_contains(data.levels, wanted:lower()) then
      session:request_first({ type = "set_thinking_level", level = wanted:lower() })
    else
      notify.error("this model's levels: " .. table.concat(data.levels, " "))
    end
  end)
end

---@type table<string, pivi.Subcommand>
M.subcommands = {
  model = {
    argument = "[model]",
    complete = function()
      return model_names(registry.active())
    end,
    run = when_ready(function(session, wanted)
      -- Pi goes on looking for models after it has started.
      local finish = session:begin("requesting")
      session.info:refresh_models(function()
        set_model(session, wanted)
        finish()
      end)
    end),
  },
  thinking = {
    argument = "[level]",
    complete = function()
      return LEVELS
    end,
    run = when_ready(set_thinking),
  },
  name = {
    argument = "[name]",
    complete = function()
      return { status.of(registry.active()).name }
    end,
    run = when_ready(function(session, name)
      if name == "" then
        return notify.info(session.info.name or "the session has no name; :Pi name {name} gives it one")
      end
      session:request({ type = "set_session_name", name = name })
    end),
  },
  compact = {
    argument = "[instructions]",
    run = when_ready(function(session, instructions)
      session:request_first({ type = "compact", customInstructions = instructions ~= "" and instructions or nil })
    end, "compact"),
  },
  export = {
    argument = "[file]",
    complete = function(lead)
      return vim.fn.getcompletion(lead, "file")
    end,
    run = when_ready(function(session, file)
      require("pivi.session.export").to(session, file)
    end),
  },
}

return M
