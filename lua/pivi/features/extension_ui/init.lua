-- What extensions show: notices, status texts, widgets, a title and text for the prompt. host.lua has their components.
local dialogs = require("pivi.features.extension_ui.dialogs")
local events = require("pivi.session.events")
local json = require("pivi.base.json")
local link = require("pivi.features.extension_ui.link")
local questions = require("pivi.session.questions")
local screen = require("pivi.features.extension_ui.screen")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")
local widgets = require("pivi.features.extension_ui.widgets")

local M = {}

local MAX_LINE_BYTES = 2000
-- See companion/withdrawal.ts.
local WITHDRAWN = "pivi-withdrawn"

---@param value any
---@return string? # nil for no text
local function line_of(value)
  local line = text.one_line(text.plain(text.of(value)), MAX_LINE_BYTES)
  return line ~= "" and line or nil
end

---@type table<string, fun(session: pivi.Session, request: table)>
local methods = {
  select = dialogs.on_request,
  confirm = dialogs.on_request,
  input = dialogs.on_request,
  editor = dialogs.on_request,
  notify = function(session, request)
    session.notices:add(request.notifyType, text.of(request.message))
  end,
  setStatus = function(session, request)
    if request.statusKey == WITHDRAWN then
      dialogs.withdraw(session, json.decode(request.statusText))
    else
      views.of(session).badges[tostring(request.statusKey)] = line_of(request.statusText)
    end
  end,
  setTitle = function(session, request)
    views.of(session).title = line_of(request.title)
  end,
  setWidget = widgets.set_text,
  set_editor_text = function(session, request)
    session.draft:suggest(text.of(request.text))
  end,
}

---@param session pivi.Session
---@param request table
function M.on_request(session, request)
  if methods[request.method] then
    methods[request.method](session, request)
  end
end

---Its code is loaded with the first frame, which keeps the first `:Pi` quick.
---@param name string
---@return fun(session: pivi.Session)
local function if_hosted(name)
  return function(session)
    if link.of(session).hosted then
      require("pivi.features.extension_ui.host")[name](session)
    end
  end
end

---Takes away all that a child's extensions showed.
---@param session pivi.Session
local function reset(session)
  local view = views.of(session)
  dialogs.cancel_all(session)
  view.badges = {}
  view.title = nil
  widgets.clear(session)
  if_hosted("detach")(session)
  link.await_nothing(session)
end

---Ends every question, component and program. An overlay that takes no keys goes only when nothing else is to end.
---@param session pivi.Session
function M.abort(session)
  local passive = not (session:is("running") or questions.any_of(session))
  dialogs.cancel_all(session)
  link.ask(session, "dismiss", { passive = passive })
end

---@param group integer
function M.watch(group)
  screen.watch(group)
  vim.api.nvim_create_autocmd("BufEnter", {
    group = group,
    pattern = "pivi://*/prompt*",
    callback = function(event)
      local session = views.session_of(event.buf)
      if session then
        if_hosted("map_shortcuts")(session)
      end
    end,
  })
  events.on("opened", screen.tell_look)
  events.on("draft", screen.tell_draft)
  events.on("detached", reset)
  events.on("terminal_command", function(session, command)
    require("pivi.features.extension_ui.commands").run(session, command)
  end)
  events.on("changed", if_hosted("on_change"))
  events.on("record", function(session, record)
    if record.type == "extension_ui_request" then
      M.on_request(session, record)
      session:changed()
    end
  end)
end

return M
