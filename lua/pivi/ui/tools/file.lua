-- What the looks of the tools that take one `path` share.
local code = require("pivi.ui.code")
local located = require("pivi.ui.tools.located")
local text = require("pivi.base.text")

local M = {}

---@param args table
---@return string
function M.subject(args)
  return text.of(args.path)
end

---@param call pivi.Call
---@param cwd string
---@param line any
---@return pivi.Location?
function M.place(call, cwd, line)
  local path = text.of(call.args.path)
  if path ~= "" and not path:find("%z") then
    return { path = located.of(call, path, cwd), line = math.max(math.floor(tonumber(line) or 1), 1) }
  end
end

---@param call pivi.Call
---@return string?
function M.filetype(call)
  return code.filetype_of_file(text.of(call.args.path))
end

---Paints lines of the call's file, with their numbers.
---@param canvas pivi.Canvas
---@param call pivi.Call
---@param first? integer the number of the first
function M.paint(canvas, call, first)
  local above = (first or 1) - 1
  local format = ("%%%d.0f "):format(math.min(math.max(#tostring(above + canvas.count), 3), 20))
  for line = canvas.from, canvas.to do
    canvas:insert(line, 0, format:format(above + line), "PiviLineNumber")
  end
  code.paint(canvas, M.filetype(call))
end

return M
