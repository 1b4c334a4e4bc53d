-- The prompt's history on disk. Each prompt is a file, so no editor can overwrite what another has added.
local autosaves = require("pivi.session.draft.autosave")
local store = require("pivi.session.draft.store")

local M = {}

M.MAX_PROMPTS = 200

---@param folder string
local function trim(folder)
  local list = store.list("prompt", folder)
  if #list <= M.MAX_PROMPTS then
    return
  end
  local written = {}
  for _, path in ipairs(list) do
    local stat = vim.uv.fs_stat(path)
    written[path] = stat and stat.mtime.sec + stat.mtime.nsec / 1e9 or 0
  end
  table.sort(list, function(a, b)
    return written[a] > written[b]
  end)
  for position = M.MAX_PROMPTS + 1, #list do
    if store.read(list[position]) then
      vim.uv.fs_unlink(list[position])
    end
  end
end

---@param folder string
---@param text string
function M.add(folder, text)
  local path = store.path("prompt", folder, text)
  if not autosaves.is_off() and not select(2, store.read(path)) then
    -- The draft's own autosave tells the user of a folder that takes nothing.
    store.write(path, { folder = folder, text = text })
    trim(folder)
  end
end

---@param folder string
---@param report fun(message: string)
---@return string[] # newest first
function M.all(folder, report)
  return vim.tbl_map(function(found)
    return found.saved.text
  end, store.read_all("prompt", folder, report))
end

return M
