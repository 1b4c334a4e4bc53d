-- Turns a buffer's text into another with the smallest changes, so that marks, folds and cursors elsewhere stay.
local text = require("pivi.base.text")

local M = {}

-- vim.diff is deprecated from Neovim 0.12 on.
local diff = vim.text.diff or rawget(vim, "diff")

-- The histogram diff reads best, but goes through all the remaining lines for each hunk.
local MAX_HISTOGRAM_HUNKS = 100

---Old first line, old count, new first line, new count. With a count of 0, the line is the one before the gap.
---@alias pivi.Hunk [integer, integer, integer, integer]

---@param content string
---@return string # with exactly the lines that a buffer would have, each ended
local function ended(content)
  return content:byte(-1) == 10 and content or content .. "\n"
end

---@param old string
---@param new string
---@param algorithm? "myers" changes fewer lines than the default, and reads less well
---@return pivi.Hunk[]
function M.hunks(old, new, algorithm)
  old = ended(old)
  new = ended(new)
  local hunks = diff(old, new, { result_type = "indices", algorithm = algorithm or "patience" }) --[[@as pivi.Hunk[] ]]
  if not algorithm and hunks[1] and #hunks <= MAX_HISTOGRAM_HUNKS then
    return diff(old, new, { result_type = "indices", algorithm = "histogram" }) --[[@as pivi.Hunk[] ]]
  end
  return hunks
end

---@param old string
---@param new string
---@param algorithm? "myers"
---@return [integer, integer, integer, integer][] # where each change starts and stops in both, in lines above
function M.spans(old, new, algorithm)
  return vim.tbl_map(function(hunk)
    local start = hunk[1] - math.min(hunk[2], 1)
    local new_start = hunk[3] - math.min(hunk[4], 1)
    return { start, start + hunk[2], new_start, new_start + hunk[4] }
  end, M.hunks(old, new, algorithm))
end

---@param old string
---@param new string
---@return string
function M.unified(old, new)
  return diff(old, new, { ctxlen = 2 }) --[[@as string]]
end

---@param old string
---@param new string
---@return integer # how many bytes both start with
function M.common_head(old, new)
  local most = math.min(#old, #new)
  local head = 0
  while head < most and old:byte(head + 1) == new:byte(head + 1) do
    head = head + 1
  end
  return head
end

---@param old string
---@param new string
---@param head integer the bytes at the start to leave out
---@return integer # how many of the rest both end with
function M.common_tail(old, new, head)
  local most = math.min(#old, #new) - head
  local tail = 0
  while tail < most and old:byte(-tail - 1) == new:byte(-tail - 1) do
    tail = tail + 1
  end
  return tail
end

---@param buf integer
---@param row integer
---@param old string
---@param new string
local function change_line(buf, row, old, new)
  local start = #text.head(old, M.common_head(old, new))
  local kept = M.common_tail(old, new, start)
  while kept > 0 and old:find("^[\128-\191]", -kept) do
    kept = kept - 1
  end
  vim.api.nvim_buf_set_text(buf, row, start, row, #old - kept, { new:sub(start + 1, #new - kept) })
end

---@param buf integer
---@param old string the buffer's text
---@param new string with no NUL
---@param hunks pivi.Hunk[]
---@param always? boolean make an undo step even if the text stays
function M.apply(buf, old, new, hunks, always)
  local before = text.lines(ended(old):sub(1, -2))
  local after = text.lines(ended(new):sub(1, -2))
  for position = #hunks, 1, -1 do
    local old_first, old_count, new_first, new_count = unpack(hunks[position])
    local paired = math.min(old_count, new_count)
    local last = old_count == 0 and old_first or old_first + paired - 1
    -- The Vimscript functions, since nvim_buf_set_lines misplaces a manual fold next to what it writes.
    if new_count > paired then
      vim.call("appendbufline", buf, last, vim.list_slice(after, new_first + paired, new_first + new_count - 1))
    elseif old_count > paired then
      vim.cmd(("silent call deletebufline(%d, %d, %d)"):format(buf, last + 1, old_first + old_count - 1))
    end
    for offset = 0, paired - 1 do
      change_line(buf, old_first + offset - 1, before[old_first + offset], after[new_first + offset])
    end
  end
  if new == "" then
    vim.cmd(("silent call deletebufline(%d, 1, '$')"):format(buf))
  elseif (always or old ~= new) and #hunks == 0 then
    -- Only line ends differ. That too needs an undo step, or `u` would take back the user's typing.
    vim.fn.setbufline(buf, #after, after[#after])
  end
  vim.bo[buf].endofline = new == "" or new:byte(-1) == 10
end

return M
