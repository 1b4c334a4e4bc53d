-- What extensions show: notices, status texts, widgets, a title and text for the prompt.
local dialogs = require("pivi.features.extension_ui.dialogs")
local events = require("pivi.session.events")
local json = require("pivi.base.json")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

local MAX_LINE_BYTES = 2000
-- See companion/withdrawal.ts.
local WITHDRAWN = "pivi-withdrawn"

---@return table<string, {lines: string[], below: boolean}> # a session's widgets, by their keys
local function no_widgets()
  return {}
end

---@param value any
---@return string? # nil for no text
local function line_of(value)
  local line = text.one_line(text.plain(text.of(value)), MAX_LINE_BYTES)
  return line ~= "" and line or nil
end

---@param session pivi.Session
local function draw_widgets(session)
  local above = {}
  local below = {}
  for _, widget in vim.spairs(session:slot(no_widgets)) do
    vim.list_extend(widget.below and below or above, widget.lines)
  end
  views.of(session).prompt:show_widgets(above, below)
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
  setWidget = function(session, request)
    local lines = {}
    for _, given in ipairs(request.widgetLines or {}) do
      for _, line in ipairs(text.lines(text.of(given))) do
        lines[#lines + 1] = line_of(line) or ""
      end
    end
    local widget = { lines = lines, below = request.widgetPlacement == "belowEditor" }
    session:slot(no_widgets)[tostring(request.widgetKey)] = lines[1] and widget or nil
    draw_widgets(session)
  end,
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

---Takes away all that a child's extensions showed.
---@param session pivi.Session
local function reset(session)
  local view = views.of(session)
  local widgets = session:slot(no_widgets)
  dialogs.cancel_all(session)
  view.badges = {}
  view.title = nil
  for key in pairs(widgets) do
    widgets[key] = nil
  end
  draw_widgets(session)
end

function M.watch()
  events.on("detached", reset)
  events.on("record", function(session, record)
    if record.type == "extension_ui_request" then
      M.on_request(session, record)
      session:changed()
    end
  end)
end

return M
