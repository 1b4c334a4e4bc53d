-- Moves the cursor from entry to entry, and folds the entry that it is in.
local by_buffer = require("pivi.ui.transcript.by_buffer")
local folds = require("pivi.ui.transcript.folds")
local shape = require("pivi.ui.transcript.shape")

local M = {}

---@param transcript pivi.Transcript
---@param step 1|-1
---@param kind? string only entries of this kind count
function M.jump(transcript, step, kind)
  local line = vim.fn.foldclosed(".") == -1 and vim.fn.line(".") or vim.fn.foldclosed(".")
  local index, offset = transcript:locate(line)
  if not index then
    return
  end
  local left = vim.v.count1
  local target
  -- From inside an entry, the first step back goes to its start.
  for candidate = (step < 0 and offset > 1) and index or index + step, step > 0 and transcript.bottom or transcript.top, step do
    if not kind or (transcript.conversation.entries[candidate] or {}).kind == kind then
      left = left - 1
      target = candidate
      if left == 0 then
        break
      end
    end
  end
  if target then
    vim.cmd("normal! m'")
    vim.api.nvim_win_set_cursor(0, { transcript:row(target) + 1, 0 })
  end
end

---@return pivi.Entry? entry the one under the cursor
---@return integer[]? starts the first line of each of its folds, if it shows lines outside them
local function under_cursor()
  local transcript = by_buffer[vim.api.nvim_get_current_buf()]
  local index = transcript and transcript:locate(vim.fn.line("."))
  local entry = index and transcript.conversation.entries[index]
  if not (index and entry) then
    return nil
  end
  local own = shape.rendered(entry) and { { first = 1 } }
    or folds.of_preview(transcript, vim.api.nvim_get_current_win(), index)
  return entry, own and vim.tbl_map(function(fold)
    return transcript:row(index) + fold.first
  end, own)
end

---@return boolean # whether an extension draws the entry under the cursor
function M.is_on_rendering()
  local entry = under_cursor()
  return entry ~= nil and shape.rendered(entry) ~= nil
end

---@return boolean # whether Neovim's own fold keys would miss a part of the entry under the cursor
function M.is_on_preview()
  return select(2, under_cursor()) ~= nil
end

---Opens or closes all the folds of such an entry.
---@param open? boolean by default, whether any is closed
function M.set_folds(open)
  local starts = vim.tbl_filter(function(line)
    return vim.fn.foldlevel(line) > 0
  end, select(2, under_cursor()) or {})
  if open == nil then
    open = vim.iter(starts):any(function(line)
      return vim.fn.foldclosed(line) ~= -1
    end)
  end
  -- As `zc` does after `zn`.
  vim.wo[0][0].foldenable = vim.wo.foldenable or not open
  for _, line in ipairs(starts) do
    vim.cmd(line .. (open and "foldopen" or "foldclose"))
  end
end

return M
