-- The texts that were sent as attachments, so that a write does not replace a later change.
-- One never counts as a read: its message may be taken back, or be on another branch.
local paths = require("pivi.base.paths")

local M = {}

---@class pivi.ShownFile
---@field path string
---@field digest string

---@type table<pivi.Session, table<string, string>> digests by path
local digests = setmetatable({}, { __mode = "k" })

---@param content string with no NUL
---@return string # the same for any line ends, since an attachment has none of its own
function M.digest(content)
  return vim.fn.sha256((content:gsub("\r\n", "\n")))
end

---@param session pivi.Session
---@param files pivi.ShownFile[]
function M.add(session, files)
  digests[session] = digests[session] or {}
  for _, file in ipairs(files) do
    digests[session][paths.real(file.path)] = file.digest
  end
end

---@param session pivi.Session
---@param path string
---@param content string its text now
---@return boolean # whether it was attached with another text
function M.has_changed(session, path, content)
  local digest = (digests[session] or {})[paths.real(path)]
  return digest ~= nil and digest ~= M.digest(content)
end

---The model knows what its own change has made of a text that it knew.
---@param session pivi.Session
---@param path string
---@param before string
---@param after string
function M.follow(session, path, before, after)
  local own, real = digests[session] or {}, paths.real(path)
  if own[real] and own[real] == M.digest(before) then
    own[real] = M.digest(after)
  end
end

return M
