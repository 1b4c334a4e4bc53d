-- The texts that the model was shown as attachments. Like a read, each tells what a later write may replace.
local M = {}

---@class pivi.ShownFile
---@field path string
---@field digest string
---@field whole boolean

---@type table<pivi.Session, table<string, pivi.ShownFile>>
local shown = setmetatable({}, { __mode = "k" })

---@param path string
---@return string
local function real(path)
  return vim.uv.fs_realpath(path) or path
end

---@param content string with no NUL
---@return string # the same for any line ends, since an attachment has none of its own
function M.digest(content)
  return vim.fn.sha256((content:gsub("\r\n", "\n")))
end

---@param session pivi.Session
---@param files pivi.ShownFile[]
function M.add(session, files)
  shown[session] = shown[session] or {}
  for _, file in ipairs(files) do
    shown[session][real(file.path)] = file
  end
end

---@param session pivi.Session
---@param path string
---@param content string its text now
---@return "whole"|"part"|"changed"|nil # nil if it was never attached
function M.state(session, path, content)
  local file = (shown[session] or {})[real(path)]
  return file and (file.digest ~= M.digest(content) and "changed" or file.whole and "whole" or "part")
end

---The model knows what its own change has made of a text that it knew.
---@param session pivi.Session
---@param path string
---@param before string
---@param after string
function M.follow(session, path, before, after)
  local file = (shown[session] or {})[real(path)]
  if file and file.digest == M.digest(before) then
    file.digest = M.digest(after)
  end
end

return M
