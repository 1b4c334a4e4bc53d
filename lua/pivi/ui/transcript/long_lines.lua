-- Neovim lays a wrapped line out from its start, several times for each frame. One of a megabyte takes it a tenth of a
-- second, so such a line is a closed fold, which is never laid out.
local parts = require("pivi.ui.transcript.parts")
local text = require("pivi.base.text")

local M = {}

M.MAX_BYTES = 32 * 1024

---Notes the long ones among lines that are about to be drawn. An entry with folds of its own hides them already.
---@param transcript pivi.Transcript
---@param index integer
---@param lines string[]
---@param first integer where the first of them stands in the entry
function M.note(transcript, index, lines, first)
  for position, line in ipairs(lines) do
    if #line > M.MAX_BYTES and not parts.has_fold(transcript.conversation.entries[index]) then
      transcript.long[index] = transcript.long[index] or {}
      transcript.long[index][first + position - 1] = true
    end
  end
end

---@param transcript pivi.Transcript shown in the current window
---@param index integer
function M.fold(transcript, index)
  for offset in pairs(transcript.long[index] or {}) do
    local line = transcript:row(index) + offset
    if vim.fn.foldlevel(line) == 0 then
      vim.api.nvim_command(line .. "fold")
    end
  end
end

---@param buf integer
---@param row integer
---@param width integer
---@return [string, string][] # both ends of the line, around its size
function M.summary(buf, row, width)
  local line = vim.api.nvim_buf_get_lines(buf, row, row + 1, true)[1]
  local size = (" ⋯ %s bytes ⋯ "):format(text.rounded(#line))
  local room = math.max(math.floor((width - vim.api.nvim_strwidth(size)) / 2), 1)
  -- A character has at least as many bytes as cells.
  return {
    { text.one_line(text.head(line, room), room), "Normal" },
    { size, "PiviDim" },
    { text.one_line(text.tail(line, room), room), "Normal" },
  }
end

return M
