-- What the looks of the tools that take one `path` share.
local paths = require("pivi.paths")
local text = require("pivi.text")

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
    return { path = paths.of_argument(path, cwd), line = math.max(math.floor(tonumber(line) or 1), 1) }
  end
end

---@param canvas pivi.Canvas
---@param call pivi.Call
function M.paint(canvas, call)
  local code = require("pivi.view.code")
  code.paint(canvas, code.filetype_of_file(text.of(call.args.path)))
end

return M
