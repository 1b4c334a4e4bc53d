-- A window follows the transcript's end for as long as its cursor is there.
local folds = require("pivi.ui.transcript.folds")
local paint = require("pivi.ui.transcript.paint")

local M = {}

-- Measuring a line on screen takes time by its length. One this long counts as taller than any window.
local HUGE_LINE_BYTES = 20000

---@param line integer in the current window
---@return boolean
local function is_huge(line)
  return vim.fn.foldclosed(line) == -1 and vim.fn.col({ line, "$" }) > HUGE_LINE_BYTES
end

---@param line integer in the current window
---@return integer # the first line of the closed fold around it, or itself
local function fold_start(line)
  local start = vim.fn.foldclosed(line)
  return start == -1 and line or start
end

---@param win integer
---@return boolean
function M.follows(win)
  if win == vim.api.nvim_get_current_win() and vim.fn.mode():find("^[vV\22sS\19]") then
    return false
  end
  return vim.api.nvim_win_call(win, function()
    local last = vim.fn.line("$")
    if fold_start(vim.fn.line(".")) ~= fold_start(last) then
      return false
    elseif vim.fn.foldclosed(last) ~= -1 then
      return true
    elseif is_huge(last) then
      return vim.fn.col(".") >= vim.fn.col("$") - #"🚀"
    end
    -- Scrolling up through a paragraph that is taller than the window leaves the cursor on its line.
    return vim.fn.charcol(".") >= vim.fn.charcol("$") - 1
      or vim.api.nvim_win_text_height(win, { start_row = last - 1 }).all <= vim.fn.winheight(win)
  end)
end

---Puts the last line at the window's lower edge. `zb` would, but Normal mode commands disturb someone who types.
---@param transcript pivi.Transcript
---@param win integer the current window
---@param focused boolean whether the user is in it
local function show_end(transcript, win, focused)
  local room = vim.fn.winheight(win)
  local last = vim.fn.line("$")
  local wraps = false
  local view = { topline = last + 1, skipcol = 0, topfill = 0 }
  while view.topline > 1 and room > 0 do
    folds.ensure(transcript, win, transcript:locate(view.topline - 1) --[[@as integer]])
    if view.lnum and is_huge(view.topline - 1) then
      break
    end
    view.topline = fold_start(view.topline - 1)
    local height = vim.api.nvim_win_text_height(win, { start_row = view.topline - 1, end_row = view.topline - 1 })
    if not view.lnum then
      view.lnum = view.topline
      wraps = height.all > 1
    end
    room = room - height.all
    view.topfill = height.fill
  end
  local hidden_fill = math.min(-math.min(room, 0), view.topfill)
  view.topfill = view.topfill - hidden_fill
  room = room + hidden_fill
  if room < 0 then
    view.skipcol = -room * (vim.api.nvim_win_get_width(win) - vim.fn.getwininfo(win)[1].textoff)
  end
  if (view.skipcol > 0 and view.topline == view.lnum) or (not focused and wraps) then
    view.col = vim.fn.col({ last, "$" })
  elseif view.lnum ~= vim.fn.line(".") then
    view.col = 0
  end
  vim.fn.winrestview(view)
end

---Makes a window right after its text changed: scrolled, folded and painted.
---@param transcript pivi.Transcript
---@param win integer
---@param follow boolean
---@param view? vim.fn.winsaveview.ret to go back to, instead
function M.settle(transcript, win, follow, view)
  if transcript:is_empty() or transcript.cut then
    return
  end
  local focused = win == vim.api.nvim_get_current_win()
  vim.api.nvim_win_call(win, function()
    if view then
      vim.fn.winrestview(view)
    elseif follow then
      show_end(transcript, win, focused)
    end
    if paint.window(transcript, win) and follow and not view then
      show_end(transcript, win, focused)
    end
  end)
end

---@param transcript pivi.Transcript
function M.follow_again(transcript)
  for _, win in ipairs(transcript:windows()) do
    M.settle(transcript, win, true)
  end
end

---Paints before the screen is drawn. The wheel leaves the cursor of another window behind, so there the end counts.
---@param transcript pivi.Transcript
---@param win integer
---@param change {topline: integer, height: integer, width: integer}
function M.on_scrolled(transcript, win, change)
  local resized = change.height ~= 0 or change.width ~= 0
  local wheeled_to_end = change.topline > 0
    and win ~= vim.api.nvim_get_current_win()
    and vim.fn.line("w$", win) == vim.fn.line("$", win)
  M.settle(transcript, win, (wheeled_to_end and not resized and not M.follows(win)) or (resized and M.follows(win)))
end

return M
