-- Puts a new text into a buffer as one undo step, and saves it with an ordinary `:write`.
local buffers = require("pivi.workspace.buffers")
local disk = require("pivi.workspace.disk")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.paths")
local text = require("pivi.text")
local visual = require("pivi.workspace.visual")

local M = {}

local MAX_HOOK_DIFF_BYTES = 8000

---@class pivi.Saved as the companion takes it
---@field withUnsaved? true
---@field partial? true the user rejected or changed some of it
---@field taken? {before: string, after: string, summary?: string} the change, if a review made it another
---@field remarks string[]

---Ends the current buffer's undo step, also in the middle of an insertion.
local function close_undo_step()
  vim.cmd("noautocmd let &l:undolevels = &l:undolevels")
end

---@param buf integer
---@param new string
---@return string? # why it cannot be saved without a question or a loss
function M.obstacle(buf, new)
  local path, options = vim.api.nvim_buf_get_name(buf), vim.bo[buf]
  local encoding = options.fileencoding
  if options.readonly or not options.modifiable or (vim.uv.fs_stat(path) and not vim.uv.fs_access(path, "W")) then
    return "is read-only"
  elseif new:find("\0", 1, true) then
    return "would become a binary file"
  elseif
    encoding ~= ""
    and not encoding:find("^u")
    and vim.iconv(vim.iconv(new, "utf-8", encoding) or "", encoding, "utf-8") ~= new
  then
    return ("is encoded in %s, which lacks some of the new characters"):format(encoding)
  end
  return buffers.too_large(#new)
end

---@return string? failure
local function write()
  -- A missing last newline belongs to the file's form.
  local fix, confirm = vim.bo.fixendofline, vim.o.confirm
  vim.cmd("noautocmd setlocal nofixendofline noconfirm")
  local ok, failure = pcall(vim.api.nvim_command, "silent write ++p")
  vim.cmd(fix and "noautocmd setlocal fixendofline" or "")
  vim.cmd(confirm and "noautocmd set confirm" or "")
  return not ok and tostring(failure) or nil
end

---Neovim does not count what a BufWritePost hook changes as a modification.
---@param buf integer
---@return boolean
local function differs_from_file(buf)
  local options, path = vim.bo[buf], vim.api.nvim_buf_get_name(buf)
  local stored = vim.list_contains({ "", "utf-8" }, options.fileencoding) and paths.read(path, buffers.MAX_BYTES)
  ---@param content string
  ---@return string
  local function bare(content)
    return (text.without_bom(content):gsub("[\r\n]", ""))
  end
  return stored and bare(stored) ~= bare(buffers.text(buf)) or false
end

---@param buf integer the current one
---@param step integer of its undo tree
---@param old string its text at that step
local function take_back(buf, step, old)
  pcall(vim.api.nvim_command, "silent undo " .. step)
  vim.bo.endofline = old == "" or old:byte(-1) == 10
  local current = buffers.text(buf)
  -- 'undolevels' may have kept nothing.
  if current ~= old then
    patch.apply(buf, current, old, patch.hunks(current, old))
  end
end

---@param buf integer
---@param old string its text
---@param new string
---@param hunks pivi.Hunk[]
---@return pivi.Saved? saved nil if the buffer is as it was
---@return string? problem
function M.apply(buf, old, new, hunks)
  local saved, problem = { withUnsaved = vim.bo[buf].modified or nil, remarks = {} }, nil
  local reselect = visual.hold(buf)
  vim.api.nvim_buf_call(buf, function()
    local step = vim.fn.undotree().seq_cur
    close_undo_step()
    patch.apply(buf, old, new, hunks)
    local failure = write()
    close_undo_step()
    if failure and (vim.bo.modified or not vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf))) then
      take_back(buf, step, old)
      problem = "could not be saved: " .. failure
    elseif failure then
      saved.remarks[1] = "The file was saved, and then one of the user's save hooks failed: " .. failure
    end
  end)
  reselect()
  if problem then
    return nil, problem
  end
  -- A hook may have run a formatter on the file.
  disk.refresh(buf)
  vim.bo[buf].buflisted = true
  if saved.withUnsaved then
    table.insert(saved.remarks, "The user's unsaved changes in this file were saved with yours.")
  end
  local final = buffers.text(buf)
  if final ~= new then
    local changes = text.head(patch.unified(new, final), MAX_HOOK_DIFF_BYTES)
    table.insert(saved.remarks, "The user's save hooks then changed the text:\n" .. changes)
    if differs_from_file(buf) then
      vim.bo[buf].modified = true
      table.insert(saved.remarks, "What they changed after the save is not saved.")
    end
  end
  return saved
end

---Like `apply`, with no save.
---@param buf integer
---@param old string its text
---@param new string
function M.change(buf, old, new)
  local reselect = visual.hold(buf)
  vim.api.nvim_buf_call(buf, function()
    close_undo_step()
    patch.apply(buf, old, new, patch.hunks(old, new))
    close_undo_step()
  end)
  reselect()
end

return M
