-- Keeps pasted images as private files, for as long as a stored draft or prompt mentions them.
local autosaves = require("pivi.session.draft.autosave")
local image = require("pivi.features.attach.image")
local paths = require("pivi.base.paths")
local store = require("pivi.session.draft.store")
local tasks = require("pivi.base.task")

local M = {}

local FOLDER_MODE = tonumber("700", 8)
local FILE_MODE = tonumber("600", 8)
-- Until then an editor may have the mention in a register, or in its undo history.
local GRACE_SECONDS = 24 * 60 * 60

---@param name string
---@return string
local function in_state(name)
  return ("%s/pivi/%s"):format(vim.fn.stdpath("state"), name)
end

---@param content string
---@return string? path
---@return string? problem
function M.keep(content)
  local format, problem = image.check(content)
  if not format then
    return nil, "the clipboard's image " .. problem
  end
  -- With no stored draft, it can go when Neovim ends.
  local folder = autosaves.is_off() and vim.fs.dirname(vim.fn.tempname()) or in_state("pasted")
  local path = ("%s/%s.%s"):format(folder, vim.text.hexencode(assert(vim.uv.random(4))):lower(), format)
  -- If this fails, opening the file says why.
  pcall(vim.fn.mkdir, folder, "p", FOLDER_MODE)
  local fd, failure = vim.uv.fs_open(path, "wx", FILE_MODE)
  if fd then
    local written, write_failure = vim.uv.fs_write(fd, content)
    vim.uv.fs_close(fd)
    if written == #content then
      return path
    end
    failure = write_failure or "the disk is full"
    vim.uv.fs_unlink(path)
  end
  return nil, "cannot store the image: " .. failure
end

---@param task pivi.Task
local function sweep(task)
  local folder = in_state("pasted")
  local drafts = in_state("drafts")
  local unused = {}
  for name in vim.fs.dir(folder) do
    local stat = vim.uv.fs_stat(folder .. "/" .. name)
    unused[name] = stat and os.time() - stat.mtime.sec > GRACE_SECONDS or nil
  end
  for name, type in vim.fs.dir(drafts, { depth = 2 }) do
    if not next(unused) then
      return
    end
    local saved = type == "file" and paths.read(drafts .. "/" .. name, store.MAX_BYTES) or ""
    for mentioned in saved:gmatch("pasted\\?/(%x+%.%a+)") do
      unused[mentioned] = nil
    end
    task.pause()
  end
  for name in pairs(unused) do
    vim.uv.fs_unlink(folder .. "/" .. name)
  end
end

---Removes the images that nothing needs any more.
function M.sweep()
  tasks.start({ label = "editor" }, "sweep the pasted images", sweep)
end

return M
