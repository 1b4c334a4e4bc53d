-- Shows a review's hunks in its buffer. Only extmarks change, so no save can take anything that waits.
local code = require("pivi.ui.code")
local hunks = require("pivi.workspace.hunks")
local text = require("pivi.base.text")
local virtual_code = require("pivi.ui.virtual_code")

local M = {}

-- On each side of the current one: more than a screen holds.
local MAX_HUNKS = 40
-- Neovim cannot scroll through virtual lines that are taller than their window.
local RESERVED_ROWS = 4
local MIN_ROWS = 3

local HINTS = { "ga accept", "gx reject", "gm modify", "gs say why", "g? keys" }
local CLASH_HINTS = { "gm merge", "gx keep yours", "g? keys" }

local namespace = vim.api.nvim_create_namespace("pivi.review")

---@type table<string[], {size: string, rows: pivi.VirtualLine[]}>
local rendered = setmetatable({}, { __mode = "k" })

---@param hunk pivi.ReviewHunk
---@param buf integer
---@param width integer
---@param most integer
---@return pivi.VirtualLine[]
local function rows_of(hunk, buf, width, most)
  local lines = hunk.lines
  local size = width .. "x" .. most
  if (rendered[lines] or {}).size ~= size then
    local filetype = hunk.path and code.filetype_of_file(hunk.path)
    local rows, whole = virtual_code.rows(lines, buf, width, most, "PiviAdded", filetype)
    local rest = ("⋯ %s: gm shows all"):format(text.count(#lines - whole, "more line"))
    rows[#rows + 1] = whole < #lines and { { rest, "PiviWarning" } } or nil
    rendered[lines] = { size = size, rows = rows }
  end
  return vim.list_slice(rendered[lines].rows)
end

---@param format pivi.FileFormat
---@return string
local function describe(format)
  local changes = { format.fileformat and ("to %s line ends"):format(format.fileformat) }
  changes[#changes + 1] = format.bomb ~= nil and (format.bomb and "adds" or "removes") .. " the byte-order mark" or nil
  return table.concat(changes, ", ")
end

---@param hunk pivi.ReviewHunk
---@param new_format? pivi.FileFormat
---@return [string, string]?
local function state_of(hunk, new_format)
  if hunk.verdict == "rejected" then
    return { "✗ rejected" .. (hunk.reason and ": " .. text.one_line(hunk.reason, 60) or ""), "PiviFailed" }
  elseif hunk.clash then
    return { "! changed meanwhile", "PiviWarning" }
  elseif hunk.verdict then
    return { "✓ accepted", "PiviDone" }
  elseif hunks.is_modified(hunk) then
    return { "your version", "PiviPending" }
  elseif new_format then
    return { describe(new_format), "PiviWarning" }
  elseif #hunk.lines == 0 and table.concat(hunk.old) == "" and #hunk.old <= 1 then
    return { hunk.old[1] and "no text" or "only the last newline", "PiviDim" }
  end
end

---@param review pivi.Review
---@param index integer
---@param width integer
---@return pivi.VirtualLine
local function label_of(review, index, width)
  local hunk = review.hunks[index]
  local current = index == review.current
  local count = ("%s %d/%d"):format(current and "▸" or " ", index, #review.hunks)
  local label = { { count, current and "PiviCurrent" or "PiviDim" } }
  local state = state_of(hunk, review.new_format)
  label[2] = state and { " " .. state[1], state[2] }
  local room = width - vim.api.nvim_strwidth(count .. (state and label[2][1] or ""))
  local hints = vim.list_slice(current and hunks.waits(hunk) and (hunk.clash and CLASH_HINTS or HINTS) or {})
  while #hints > 1 and #table.concat(hints, "  ") + 2 > room do
    table.remove(hints, #hints - 1)
  end
  for _, hint in ipairs(hints) do
    vim.list_extend(label, { { "  " .. hint:sub(1, 2), "PiviKey" }, { hint:sub(3), "PiviDim" } })
  end
  return label
end

---@param buf integer
function M.erase(buf)
  virtual_code.erase(buf, namespace)
end

---@param review pivi.Review
---@param win? integer that shows it
function M.update(review, win)
  local buf = review.buf
  local info = win and vim.fn.getwininfo(win)[1]
  local width = math.max(info and info.width - info.textoff or vim.o.columns, 10)
  local most = math.max((info and info.height or vim.o.lines) - RESERVED_ROWS, MIN_ROWS)
  M.erase(buf)
  for index = math.max(review.current - MAX_HUNKS, 1), math.min(review.current + MAX_HUNKS, #review.hunks) do
    local hunk = review.hunks[index]
    local live = hunk.verdict ~= "rejected"
    local stop = hunk.row + #hunk.present
    if live and hunk.present[1] and not hunk.clash and review.old ~= "" then
      for _, group in ipairs({ "PiviRemoved", "PiviRemovedText", "PiviGhostOld" }) do
        local old = { end_row = stop, hl_group = group, hl_eol = group == "PiviRemoved", strict = false }
        vim.api.nvim_buf_set_extmark(buf, namespace, hunk.row, 0, old)
      end
    end
    local rows = live and rows_of(hunk, buf, width, most) or {}
    rows[#rows + 1] = label_of(review, index, width)
    local mark = { virt_lines = rows, virt_lines_above = stop == 0, strict = false }
    vim.api.nvim_buf_set_extmark(buf, namespace, math.max(stop - 1, 0), 0, mark)
  end
end

return M
