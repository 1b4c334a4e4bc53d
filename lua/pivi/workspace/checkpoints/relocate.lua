-- Copies a record of changes for a project that now has another folder.
local json = require("pivi.base.json")
local store = require("pivi.workspace.checkpoints.store")

local M = {}

---@param from pivi.ChangeStore stays as it is
---@param to pivi.ChangeStore an empty one, which stays so if it cannot have all
---@param old string the folder, with no link in it
---@param new string the same
---@param pause fun()
function M.record(from, to, old, new, pause)
  for line in (store.read(from) or ""):gmatch("[^\n]+") do
    local change = json.decode(line)
    local path = type(change) == "table" and change.path
    -- A damaged line is kept, since it makes a rewind doubt its neighbours.
    if type(path) == "string" and vim.startswith(path .. "/", old .. "/") then
      change.path = new .. path:sub(#old + 1)
      line = json.show(change)
    end
    if store.append(to, line) then
      store.clear(to)
      return
    end
    pause()
  end
  if store.size(to) > 0 then
    store.name_owner(to)
  end
end

return M
