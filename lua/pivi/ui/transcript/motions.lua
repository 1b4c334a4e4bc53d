-- Moves the cursor from entry to entry.
local by_buffer = require("pivi.ui.transcript.by_buffer")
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

---@return integer? line the first of the entry under the cursor, if an extension draws that
function M.start_of_rendering()
  local transcript = by_buffer[vim.api.nvim_get_current_buf()]
  local index = transcript and transcript:locate(vim.fn.line("."))
  local entry = index and transcript.conversation.entries[index]
  return index and entry and shape.rendered(entry) and transcript:row(index) + 1 or nil
end

function M.toggle_rendering()
  local line = M.start_of_rendering()
  if line and vim.fn.foldlevel(line) > 0 then
    vim.cmd(line .. (vim.fn.foldclosed(line) == -1 and "foldclose" or "foldopen"))
  end
end

return M
