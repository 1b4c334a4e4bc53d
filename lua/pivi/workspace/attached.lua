-- The texts that were sent as attachments, so that a write does not replace a later change.
-- One never counts as a read: its message may be taken back, or be on another branch.
local paths = require("pivi.base.paths")

local M = {}

---@class pivi.ShownFile
---@field path string
---@field digest string

---@param content string with no NUL
---@return string # the same for any line ends, since an attachment has none of its own
function M.digest(content)
  return vim.fn.sha256((content:gsub("\r\n", "\n")))
end

---@param workspace pivi.Workspace
---@param files pivi.ShownFile[]
function M.add(workspace, files)
  for _, file in ipairs(files) do
    workspace.attached[paths.real(file.path)] = file.digest
  end
end

---@param workspace pivi.Workspace
---@param path string
---@param content string its text now
---@return boolean # whether it was attached with another text
function M.has_changed(workspace, path, content)
  local digest = workspace.attached[paths.real(path)]
  return digest ~= nil and digest ~= M.digest(content)
end

---The model knows what its own change has made of a text that it knew.
---@param workspace pivi.Workspace
---@param path string
---@param before string
---@param after string
function M.follow(workspace, path, before, after)
  local own = workspace.attached
  local real = paths.real(path)
  if own[real] and own[real] == M.digest(before) then
    own[real] = M.digest(after)
  end
end

return M
