-- Finds files that have been moved unwatched, by their inodes.
local scheduler = require("pivi.base.scheduler")

local M = {}

local TIMEOUT_MS = 5000

---An inode alone will not do: a new file often gets that of one which was just removed.
---@param seen? pivi.LastSeen
---@param facts? pivi.LastSeen
---@return boolean
function M.is_same_file(seen, facts)
  if not (seen and facts and facts.device == seen.device and facts.inode == seen.inode) then
    return false
  end
  return facts.changed == seen.changed or seen.born ~= "" and facts.born == seen.born
end

---@param root string
---@param wanted pivi.LastSeen[]
---@param task pivi.Task
---@return string[] # the files below it that have one of their inodes
function M.candidates(root, wanted, task)
  local command = { "find", vim.uv.fs_realpath(root) or root, "-name", ".git", "-prune" }
  for _, seen in ipairs(wanted) do
    vim.list_extend(command, { "-o", "-inum", ("%.0f"):format(seen.inode), "-print0" })
  end
  local output = ""
  local arrived = scheduler.expect()
  task.await(function(go_on)
    local started = pcall(vim.system, command, { timeout = TIMEOUT_MS, cwd = "/" }, function(result)
      output = result.stdout or ""
      go_on()
    end)
    if not started then
      go_on()
    end
  end)
  arrived()
  return vim.split(output, "\0", { plain = true, trimempty = true })
end

return M
