-- Subcommands that change or save the active session. None of their Pi commands writes the global settings.
local attention = require("pivi.ui.attention")
local login = require("pivi.app.login")
local models = require("pivi.pi.models")
local notify = require("pivi.base.notify")
local registry = require("pivi.session.registry")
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

---Without an argument there is a list to wait for. With one, the user can go on at once.
---@param title string
---@param run fun(session: pivi.Session, argument: string, wait?: pivi.Wait)
---@return fun(argument: string)
local function with_list(title, run)
  return function(argument)
    local session = registry.ensure()
    if session and argument ~= "" then
      attention.sent_to(session)
      session:enqueue({
        action = "command",
        run = function()
          run(session, argument)
        end,
      })
    elseif session then
      require("pivi.ui.waiting").for_pi(session, title, function(wait)
        run(session, "", wait)
      end)
    end
  end
end

---@param session pivi.Session
---@param wait pivi.Wait
---@param list {prompt: string, items: string[], current?: string}
---@param choose fun(session: pivi.Session, item: string)
local function pick(session, wait, list, choose)
  wait:select(list.items, {
    prompt = list.prompt,
    format_item = function(item)
      return item == list.current and item .. " (current)" or item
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
end

---@param session pivi.Session
---@param wait? pivi.Wait
---@return nil
local function offer_login(session, wait)
  if not wait then
    return login.offer(session)
  end
  wait:finish(function()
    attention.sent_to(session)
    login.offer(session)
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
---@param wait? pivi.Wait
---@return nil
local function set_model(session, wanted, wait)
  local found = models_named(session, wanted)
  if not session.info.models[1] then
    return offer_login(session, wait)
  elseif not found[1] then
    return notify.error(("no model matches %s; :Pi model lists them"):format(wanted))
  elseif not (wait or found[2]) then
    return session.info:choose_model(found[1])
  elseif not (wait or attention.awaits(session)) then
    return notify.warn(("%d models match %s; :Pi model lists them"):format(#found, wanted))
  end
  local list = { prompt = "Model", items = vim.tbl_map(models.name, found), current = status.of(session).model }
  pick(session, wait or require("pivi.ui.waiting").open("Model"), list, set_model)
end

---@param session pivi.Session
---@param wanted string
---@param wait? pivi.Wait
---@return nil
local function set_thinking(session, wanted, wait)
  if not models.name(session.info.model) then
    return offer_login(session, wait)
  end
  session:request_first({ type = "get_available_thinking_levels" }, function(data)
    if wait then
      local list = { prompt = "Thinking level", items = data.levels, current = session.info.thinking }
      pick(session, wait, list, set_thinking)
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
    run = with_list("Model", function(session, wanted, wait)
      -- Pi goes on looking for models after it has started.
      local finish = session:begin("requesting")
      session.info:refresh_models(function()
        set_model(session, wanted, wait)
        finish()
      end)
    end),
  },
  thinking = {
    argument = "[level]",
    complete = function()
      return LEVELS
    end,
    run = with_list("Thinking level", set_thinking),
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
      if not models.name(session.info.model) then
        return login.offer(session)
      end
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
