-- What extensions draw around the prompt, and above the conversation.
local sgr = require("pivi.base.sgr")
local styled = require("pivi.ui.styled")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

local MAX_LINE_BYTES = 8000

---@class pivi.Widget
---@field key string
---@field place "header"|"working"|"above"|"below"|"footer"
---@field lines string[] as for a terminal

---@return {texts: table<string, pivi.Widget>, drawn: pivi.Widget[]} # those of RPC mode by their keys, and components
local function no_widgets()
  return { texts = {}, drawn = {} }
end

---@param session pivi.Session
local function draw(session)
  local widgets = session:slot(no_widgets)
  local places = { header = {}, working = {}, above = {}, below = {}, footer = {} }
  local function add(widget, plain)
    for _, line in ipairs(widget.lines) do
      table.insert(places[widget.place], styled.chunks(sgr.parse(text.head(line, MAX_LINE_BYTES)), plain))
    end
  end
  for _, widget in vim.spairs(widgets.texts) do
    add(widget, "PiviWidget")
  end
  for _, widget in ipairs(widgets.drawn) do
    add(widget)
  end
  local view = views.of(session)
  view.prompt:show_widgets(vim.list_extend(places.working, places.above), vim.list_extend(places.below, places.footer))
  view.transcript:show_header(places.header)
end

---@param session pivi.Session
---@param request table a setWidget of RPC mode
function M.set_text(session, request)
  local key = tostring(request.widgetKey)
  local lines = {}
  for _, given in ipairs(request.widgetLines or {}) do
    text.lines(text.of(given), lines)
  end
  local place = request.widgetPlacement == "belowEditor" and "below" or "above"
  session:slot(no_widgets).texts[key] = lines[1] and { key = key, place = place, lines = lines } or nil
  draw(session)
end

---@param session pivi.Session
---@param drawn pivi.Widget[]
function M.set_drawn(session, drawn)
  session:slot(no_widgets).drawn = drawn
  draw(session)
end

---@param session pivi.Session
function M.clear(session)
  session:slot(no_widgets).texts = {}
  M.set_drawn(session, {})
end

return M
