-- The unsaved texts, for the companion's tools that would otherwise see only the disk.
local buffers = require("pivi.workspace.buffers")
local paths = require("pivi.base.paths")

local M = {}

-- Escaped as JSON, they must fit one message of the bridge.
local MAX_TOTAL_BYTES = 8 * buffers.MAX_BYTES

---@param args {path: string}
---@return boolean # whether that file has unsaved text, as one does that is not on the disk yet
function M.has(args)
  local buf = buffers.find(args.path)
  return buf ~= nil and vim.bo[buf].modified
end

---@param args {path: string} a file or a folder
---@param caller pivi.WorkspaceCaller
---@return table # as the companion's `Unsaved`
function M.texts(args, caller)
  local lone = buffers.find(args.path)
  local by_path = {}
  local root = lone and args.path or paths.real(args.path)
  if lone then
    by_path[root] = lone
  else
    for _, buf in ipairs(buffers.all()) do
      local name = vim.api.nvim_buf_get_name(buf)
      local path = vim.bo[buf].modified and vim.startswith(name, "/") and paths.real(name)
      if path and vim.startswith(path, vim.fs.joinpath(root, "")) then
        by_path[path] = buffers.find(path) or buf
      end
    end
  end
  local files = {}
  local too_large = {}
  local room = MAX_TOTAL_BYTES
  for path, buf in vim.spairs(by_path) do
    local size = vim.bo[buf].modified and buffers.size(buf)
    if size and (buffers.too_large(size) or size > room) then
      too_large[#too_large + 1] = buffers.name(buf, caller.workspace.root)
    elseif size then
      files[#files + 1] = { path = path, text = buffers.text(buf) }
      room = room - size
    end
  end
  return { root = root, isFile = lone ~= nil, onDisk = vim.uv.fs_stat(root) ~= nil, files = files, tooLarge = too_large }
end

return M
