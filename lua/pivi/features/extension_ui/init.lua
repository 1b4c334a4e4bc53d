-- What extensions show: notices, status texts, widgets, a title and text for the prompt.
local dialogs = require("pivi.features.extension_ui.dialogs")
local entries = require("pivi.session.conversation.entries")
local json = require("pivi.base.json")
local notify = require("pivi.base.notify")
local text = require("pivi.base.text")

local M = {}

local MAX_LINE_BYTES = 2000
-- See companion/withdrawal.ts.
local WITHDRAWN = "pivi-withdrawn"

---@class pivi.ExtensionUi
---@field statuses table<string, string>
---@field widgets table<string, {lines: string[], below: boolean}>
---@field title? string
---@field notices {level: string, message: string, live: pivi.Live}[] in the transcript, since the user's last request

---@type table<pivi.Session, pivi.ExtensionUi>
local shown = setmetatable({}, { __mode = "k" })

---@param session pivi.Session
---@return pivi.ExtensionUi
function M.of(session)
  shown[session] = shown[session] or { statuses = {}, widgets = {}, notices = {} }
  return shown[session]
end

---@param value any
---@return string? # nil for no text
local function line_of(value)
  local line = text.one_line(text.plain(text.of(value)), MAX_LINE_BYTES)
  return line ~= "" and line or nil
end

---@param session pivi.Session
local function draw_widgets(session)
  local above, below = {}, {}
  for _, widget in vim.spairs(M.of(session).widgets) do
    vim.list_extend(widget.below and below or above, widget.lines)
  end
  session.prompt:show_widgets(above, below)
end

---Brings the recent notices along, if the history has been loaded anew since.
---@param session pivi.Session
function M.keep_notices(session)
  for _, notice in ipairs(M.of(session).notices) do
    if notice.live ~= session.live then
      notice.live = session.live
      session.live.conversation:append(entries.notice(notice.level, notice.message))
    end
  end
end

---@param session pivi.Session whose user asks for something new
function M.forget_notices(session)
  M.of(session).notices = {}
end

---Shows a message's start, and keeps all of a longer one in the transcript.
---@param session pivi.Session
---@param level any
---@param message string
function M.notice(session, level, message)
  message = text.plain(message)
  if not notify.brief(level, message) then
    level = level == "error" and "error" or "warning"
    session.live.conversation:append(entries.notice(level, message))
    table.insert(M.of(session).notices, { level = level, message = message, live = session.live })
  end
end

---@type table<string, fun(session: pivi.Session, request: table)>
local methods = {
  select = dialogs.on_request,
  confirm = dialogs.on_request,
  input = dialogs.on_request,
  editor = dialogs.on_request,
  notify = function(session, request)
    M.notice(session, request.notifyType, text.of(request.message))
  end,
  setStatus = function(session, request)
    if request.statusKey == WITHDRAWN then
      dialogs.withdraw(session, json.decode(request.statusText))
    else
      M.of(session).statuses[tostring(request.statusKey)] = line_of(request.statusText)
    end
  end,
  setTitle = function(session, request)
    M.of(session).title = line_of(request.title)
  end,
  setWidget = function(session, request)
    local lines = {}
    for _, given in ipairs(request.widgetLines or {}) do
      for _, line in ipairs(text.lines(text.of(given))) do
        lines[#lines + 1] = line_of(line) or ""
      end
    end
    local widget = { lines = lines, below = request.widgetPlacement == "belowEditor" }
    M.of(session).widgets[tostring(request.widgetKey)] = lines[1] and widget or nil
    draw_widgets(session)
  end,
  set_editor_text = function(session, request)
    session.prompt:suggest(text.of(request.text))
  end,
}

---@param session pivi.Session
---@param request table
function M.on_request(session, request)
  if methods[request.method] then
    methods[request.method](session, request)
  end
end

---Takes away all that a child's extensions showed, when it goes.
---@param session pivi.Session
function M.reset(session)
  dialogs.cancel_all(session)
  shown[session] = nil
  draw_widgets(session)
end

return M
