-- Puts a new text into a buffer as one undo step, and saves it with an ordinary `:write`: all of it, or nothing.
local buffers = require("pivi.workspace.buffers")
local contents = require("pivi.workspace.content")
local disk = require("pivi.workspace.disk")
local encoding = require("pivi.workspace.encoding")
local formats = require("pivi.workspace.file_format")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.base.paths")
local safe_write = require("pivi.workspace.safe_write")
local text = require("pivi.base.text")
local undo = require("pivi.workspace.undo")
local visual = require("pivi.workspace.visual")

local M = {}

local MAX_HOOK_DIFF_BYTES = 8000
local CUT_OFF = "The file on disk is cut off; tell the user, whose buffer still has the old text"

M.UNFAITHFUL = "cannot be saved from its buffer without changing other bytes"

---@class pivi.Saved as the companion takes it
---@field withUnsaved? true
---@field partial? true the user rejected or changed some of it
---@field taken? {before: string, after: string, summary?: string} the change, if a review made it another
---@field untold? true the text has changed in a way that the remarks do not tell
---@field digests? {before: string, after: string} of the text as the model would read it
---@field version? string of the buffer after it
---@field remarks string[]

---@param buf integer
---@param old pivi.Content
---@param new pivi.Wanted
---@return string? # why it cannot be saved without a question or a loss
function M.obstacle(buf, old, new)
  local path = vim.api.nvim_buf_get_name(buf)
  local options = vim.bo[buf]
  -- Neovim sets 'readonly' itself when it has replaced bytes that it could not decode.
  local readonly = options.readonly and not (old.direct and not encoding.is_utf8(old.text))
  if readonly or not options.modifiable or (vim.uv.fs_stat(path) and not vim.uv.fs_access(path, "W")) then
    return "is read-only"
  elseif new.text:find("\0", 1, true) then
    return "would become a binary file"
  elseif old.lossy then
    return M.UNFAITHFUL .. ". Ask the user to save it"
  elseif not encoding.can_hold(new.text, new.format.fileencoding) then
    return ("is encoded in %s, which lacks some of the new characters"):format(new.format.fileencoding)
  end
  return buffers.too_large(#new.text)
end

---@return string? failure
local function write()
  -- A missing last newline belongs to the file's format.
  local fix = vim.bo.fixendofline
  local confirm = vim.o.confirm
  vim.cmd("noautocmd setlocal nofixendofline noconfirm")
  local ok, failure = pcall(vim.api.nvim_command, "silent write ++p")
  vim.cmd(fix and "noautocmd setlocal fixendofline" or "")
  vim.cmd(confirm and "noautocmd set confirm" or "")
  return not ok and tostring(failure) or nil
end

---Writes the current buffer in the file's format. An option that was set for the user's own next save stays set.
---@param old pivi.FileFormat
---@param new pivi.FileFormat
---@return string? failure
---@return pivi.FileFormat? hooked what a hook has made of the format
local function write_as(old, new)
  local own = formats.difference(formats.of(0), old) or {}
  formats.give(0, new)
  local failure = write()
  local hooked = formats.difference(formats.of(0), new)
  local modified = vim.bo.modified
  for option in pairs(vim.tbl_extend("force", formats.difference(new, old) or {}, hooked or {})) do
    own[option] = nil
  end
  formats.give(0, own)
  if next(own) and not modified then
    vim.bo.modified = false
  end
  return failure, hooked
end

---@param buf integer
---@param old pivi.Content
---@param new pivi.Wanted
---@param hunks pivi.Hunk[]
---@param remarks string[] to add to
---@return string? failure the buffer is as it was
local function through_buffer(buf, old, new, hunks, remarks)
  local path = vim.api.nvim_buf_get_name(buf)
  local failure
  local hooked
  vim.api.nvim_buf_call(buf, function()
    undo.as_one_step(function(take_back)
      patch.apply(buf, old.text, new.text, hunks, formats.difference(new.format, old.format) ~= nil)
      local time = (vim.uv.fs_stat(path) or {}).mtime
      failure, hooked = write_as(old.format, new.format)
      -- A BufWriteCmd hook can fail without an error.
      if vim.bo.modified and vim.deep_equal(time, (vim.uv.fs_stat(path) or {}).mtime) then
        local is_stored = paths.read(path, buffers.MAX_BYTES) == encoding.encode(new.text, new.format)
        failure = failure or not is_stored and "the user's save hook did not write it" or nil
      end
      if failure and (vim.bo.modified or not vim.uv.fs_stat(path)) then
        take_back()
        -- 'undolevels' may have kept nothing.
        local current = buffers.text(buf)
        patch.apply(buf, current, old.text, patch.hunks(current, old.text))
      elseif failure then
        remarks[#remarks + 1] = "The file was saved, and then one of the user's save hooks failed: " .. failure
        failure = nil
      end
    end)
  end)
  for option, value in vim.spairs(hooked or {}) do
    remarks[#remarks + 1] = ("The user's save hooks set the file's %s to %s."):format(option, value)
  end
  return failure
end

---@param buf integer
---@param wanted string
---@param saved pivi.Saved
local function tell_of_hooks(buf, wanted, saved)
  local final = buffers.text(buf)
  if final == wanted then
    return
  end
  local changes = patch.unified(wanted, final)
  table.insert(
    saved.remarks,
    "The user's save hooks then changed the text:\n" .. text.head(changes, MAX_HOOK_DIFF_BYTES)
  )
  saved.untold = #changes > MAX_HOOK_DIFF_BYTES or nil
  -- Neovim does not count what a BufWritePost hook changes as a modification.
  if vim.bo[buf].modified or contents.of(buf).direct then
    vim.bo[buf].modified = true
    table.insert(saved.remarks, "What they changed after the save is not saved.")
  end
end

---@param buf integer
---@param old pivi.Content as it is now
---@param new pivi.Wanted
---@param hunks pivi.Hunk[] between their texts
---@return pivi.Saved? saved nil if the buffer and the file are as they were
---@return string? problem
---@return true? damaged the file is not as it was after all
function M.apply(buf, old, new, hunks)
  local path = vim.api.nvim_buf_get_name(buf)
  local bytes = encoding.encode(new.text, new.format)
  local failure = safe_write.lacks_room(path, bytes)
  if failure then
    return nil, ("could not be saved: there is no room on the disk (%s)"):format(failure)
  end
  local saved = { withUnsaved = vim.bo[buf].modified or nil, remarks = {} }
  local put_back = safe_write.remember(path)
  local reselect = visual.hold(buf)
  if old.direct then
    failure = safe_write.overwrite(path, bytes)
  else
    failure = through_buffer(buf, old, new, hunks, saved.remarks)
  end
  reselect()
  if failure and put_back() then
    disk.accept(buf)
    return nil, "could not be saved: " .. failure
  elseif failure then
    vim.bo[buf].modified = true
    disk.accept(buf)
    return nil, ("could not be saved: %s. %s"):format(failure, CUT_OFF), true
  end
  vim.bo[buf].buflisted = true
  if old.direct then
    disk.reload(buf)
    return saved
  end
  -- A hook may have run a formatter on the file.
  disk.refresh(buf)
  if saved.withUnsaved then
    table.insert(saved.remarks, "The user's unsaved changes in this file were saved with yours.")
  end
  tell_of_hooks(buf, new.text, saved)
  return saved
end

---Like `apply`, with no save.
---@param buf integer
---@param old string its text
---@param new string
function M.change(buf, old, new)
  local reselect = visual.hold(buf)
  vim.api.nvim_buf_call(buf, function()
    undo.as_one_step(function()
      patch.apply(buf, old, new, patch.hunks(old, new))
    end)
  end)
  reselect()
end

return M
