-- The project's files by their last name. The walk runs in slices, nearest folders first, up to a limit.
local M = {}

local MAX_ENTRIES = 200000
local BATCH = 200
local SKIPPED = { node_modules = true, __pycache__ = true, venv = true, target = true }

---@param pause fun() lets the editor read keys
---@param root string
---@return table<string, string[]>
function M.files(pause, root)
  local files = {}
  local folders = { root }
  local count = 0
  for _, folder in ipairs(folders) do
    ---@diagnostic disable-next-line: param-type-mismatch
    local handle = count < MAX_ENTRIES and vim.uv.fs_opendir(folder, nil, BATCH)
    local batch = handle and vim.uv.fs_readdir(handle)
    while handle and batch and count < MAX_ENTRIES do
      for _, entry in ipairs(batch) do
        local path = folder .. "/" .. entry.name
        if entry.type ~= "directory" then
          files[entry.name] = files[entry.name] or {}
          table.insert(files[entry.name], path)
        elseif not SKIPPED[entry.name] and not vim.startswith(entry.name, ".") then
          folders[#folders + 1] = path
        end
      end
      count = count + #batch
      pause()
      batch = vim.uv.fs_readdir(handle)
    end
    if handle then
      vim.uv.fs_closedir(handle)
    end
  end
  return files
end

return M
