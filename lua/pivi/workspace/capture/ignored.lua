-- Knows the names of the ignored files that lie among the captured ones. A new file with the name of one that has just
-- gone, as after `gzip build.log`, may be all that is left of it.
local threads = require("pivi.workspace.capture.thread")

local M = {}

-- Each is looked for before and after every call.
local MAX_FILES = 1000

---@class pivi.Ignored
---@field private root string
---@field private names string[]
local Ignored = {}
Ignored.__index = Ignored

---@param name string
---@return string # `env` for each of `.env`, `env.gz` and `old/.env.local`
function M.stem(name)
  return vim.fs.basename(name):match("[^.]+") or name
end

---@param root string
---@param listed string[] as git gives them, with folders as `name/`
---@return pivi.Ignored # of those nearest to the root
function M.new(root, listed)
  local by_depth = {}
  for _, name in ipairs(listed) do
    if not vim.endswith(name, "/") then
      local _, depth = name:gsub("/", "/")
      by_depth[depth] = by_depth[depth] or {}
      table.insert(by_depth[depth], name)
    end
    threads.pause()
  end
  local names = {}
  for _, found in vim.spairs(by_depth) do
    vim.list_extend(names, found, 1, math.min(#found, MAX_FILES - #names))
  end
  return setmetatable({ root = root, names = names }, Ignored)
end

---@return table<string, string> # those that have gone since it was last asked, by stem
function Ignored:take_gone()
  local gone = {}
  local left = {}
  for _, name in ipairs(self.names) do
    if vim.uv.fs_lstat(self.root .. "/" .. name) then
      table.insert(left, name)
    else
      gone[M.stem(name)] = name
    end
    threads.pause()
  end
  self.names = left
  return gone
end

return M
