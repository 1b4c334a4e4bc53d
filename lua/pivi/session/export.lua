-- Writes a session to a file, in the format that the file's name asks for.
local files = require("pivi.session.stored.file")
local locate = require("pivi.session.stored.locate")
local notify = require("pivi.base.notify")
local paths = require("pivi.base.paths")
local slash = require("pivi.session.slash")

local M = {}

---@param session pivi.Session
---@param path string
---@return string? # why a branch must not replace the file that is there
local function worth_keeping(session, path)
  local real = vim.uv.fs_realpath(path)
  if not real or files.size(real) == 0 then
    return nil
  end
  local header = files.header(real)
  local folder = header and vim.uv.fs_realpath((locate.folder(header.cwd or session.workspace.root)))
  local is_stored = real == vim.uv.fs_realpath(session.info.file or "") or vim.fs.dirname(real) == folder
  return not header and "exists and is not a session" or is_stored and "is a stored session" or nil
end

---@param session pivi.Session that is ready
---@param file string as the user typed it, maybe in quotes; "" lets Pi choose
---@return nil
function M.to(session, file)
  file = select(2, file:match("^([\"'])(.*)%1$")) or file
  local path = file ~= "" and paths.resolve(file, vim.fn.getcwd()) or nil
  if path and path:lower():find("%.jsonl$") then
    local problem = worth_keeping(session, path)
    if problem then
      return notify.error(("%s %s"):format(file, problem))
    end
    local argument = vim.json.encode({ path = path, name = paths.shorten(path, vim.fn.getcwd()) })
    return session:request({ type = "prompt", message = ("/%s %s"):format(slash.EXPORT, argument) })
  elseif path and vim.uv.fs_stat(path) and not path:lower():find("%.html?$") then
    return notify.error(("%s exists and is not HTML"):format(file))
  end
  session:request({ type = "export_html", outputPath = path }, function(data)
    notify.info("exported to " .. paths.shorten(data.path, vim.fn.getcwd()))
  end)
end

return M
