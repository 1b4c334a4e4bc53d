-- Subcommands for live and stored sessions.
local choose = require("pivi.base.choose")
local lifecycle = require("pivi.session.lifecycle")
local locate = require("pivi.session.stored.locate")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local registry = require("pivi.session.registry")
local said = require("pivi.session.stored.said")
local status = require("pivi.session.status")
local text = require("pivi.base.text")
local waiting = require("pivi.session.waiting")

local M = {}

local COMPLETED_IDS = 50

---@param session? pivi.Session
local function show(session)
  if session then
    registry.activate(session)
    panel.show(session)
  end
end

---@param stored pivi.Stored
local function resume(stored)
  show(registry.resume(stored.path))
end

---@param session pivi.Session
---@return string
local function title_of(session)
  local conversation = session.live.conversation
  local first = conversation.entries[conversation:find(conversation.first, 1, function(entry)
    return entry.kind == "user"
  end)]
  return text.one_line(session.info.name or first and said.label(first.text) or "empty", 60)
end

---@param name string a session's name or number
---@return pivi.Session?
local function live_named(name)
  return vim.iter(registry.live()):find(function(session)
    return session.info.name == name or tostring(session.number) == name
  end)
end

---@return string[]
local function live_names()
  return vim.tbl_map(function(session)
    return session.info.name or tostring(session.number)
  end, registry.live())
end

local function pick_live()
  local list = registry.in_order()
  if #list == 0 then
    return notify.info("no session is running")
  end
  choose(list, {
    prompt = "Go to a session",
    format_item = function(session)
      local brief = status.brief(session)
      local parts = { title_of(session), brief.state }
      parts[#parts + 1] = waiting.WORDS[brief.waits]
      parts[#parts + 1] = brief.active and "active" or nil
      return table.concat(parts, " · ")
    end,
  }, function(session)
    show(vim.list_contains(registry.live(), session) and session or nil)
  end)
end

---@type table<string, pivi.Subcommand>
M.subcommands = {
  start = {
    argument = "[name]",
    complete = live_names,
    run = function(name)
      local session = live_named(name)
      session = session and session.info.name == name and session
        or registry.start({ name = name ~= "" and name or nil })
      registry.activate(session)
      panel.focus_prompt(session)
    end,
  },
  sessions = {
    argument = "[name]",
    complete = live_names,
    run = function(name)
      if name == "" then
        return pick_live()
      end
      show(live_named(name) or notify.error("no live session is named " .. name))
    end,
  },
  stop = {
    run = function()
      local session = registry.live()[1]
      if registry.help_at_cursor() then
        return require("pivi.features.help").stop()
      elseif not session then
        return notify.info("no session is running")
      end
      registry.stop(session)
    end,
  },
  restart = {
    run = function()
      local session = registry.active()
      if session then
        lifecycle.restart(session)
      else
        show(registry.ensure())
      end
    end,
  },
  reload = {
    run = function()
      require("pivi.app.reload").run()
    end,
  },
  new = {
    run = function()
      local session = registry.live()[1]
      if not session or session:is("exited") then
        if session then
          lifecycle.stop(session)
        end
        return show(registry.start({}))
      end
      local _, refusal = session:may_start("ask_for_new_session")
      if refusal then
        return notify.warn(refusal)
      end
      show(session)
      session:enqueue({
        action = "new_session",
        run = function()
          lifecycle.begin_anew(session)
        end,
      })
    end,
  },
  resume = {
    argument = "[id or file]",
    complete = function(lead)
      local ids = vim.tbl_map(function(stored)
        return stored.id
      end, locate.recent(registry.folder(), COMPLETED_IDS))
      return vim.list_extend(ids, lead == "" and {} or vim.fn.getcompletion(lead, "file"))
    end,
    run = function(wanted)
      local path, problem = locate.find(wanted, registry.folder())
      if not path then
        return notify.error(problem --[[@as string]])
      end
      show(registry.resume(path))
    end,
  },
  prior = {
    argument = "[words]",
    run = function(words)
      if words == "" then
        require("pivi.features.prior").pick(resume)
      else
        require("pivi.features.prior").search(words, resume)
      end
    end,
  },
  overview = {
    run = function()
      local actions = vim.tbl_extend("error", require("pivi.app.overview_actions"), {
        stored = function(_, close)
          close()
          M.subcommands.prior.run("*")
        end,
      })
      require("pivi.features.overview.page").open(actions)
    end,
  },
}

return M
