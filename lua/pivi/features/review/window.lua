-- The window of a review, and the hunk that its cursor stands for.
local reveal = require("pivi.ui.reveal")
local scratch = require("pivi.base.scratch")
local source = require("pivi.ui.source")

local M = {}

-- What a window of the user's keeps of its height, while they are not in it.
local SPARED_ROWS = 3

---The windows whose 'scrolloff' is off for the review, each with its own value.
---@type table<integer, integer>
local scrolloffs = {}

---Neovim keeps a cursor with a large 'scrolloff' in view at the cost of the new lines below it.
---@param win integer
local function suspend_scrolloff(win)
  if vim.wo[win].scrolloff > vim.fn.winheight(win) / 4 then
    scrolloffs[win] = vim.api.nvim_get_option_value("scrolloff", { win = win, scope = "local" })
    scratch.set_window_options(win, { scrolloff = 0 })
  end
end

---@param review pivi.Review
---@return integer? win in this tab page
function M.find(review)
  local here = vim.api.nvim_tabpage_list_wins(0)
  return vim.iter(vim.list_extend({ vim.api.nvim_get_current_win(), review.win }, here)):find(function(win)
    return vim.list_contains(here, win)
      and vim.api.nvim_win_get_buf(win) == review.buf
      and vim.api.nvim_win_get_config(win).relative == ""
  end)
end

---Gives the review a window in this tab page. The focus stays where it is.
---@param review pivi.Review
---@return integer? win nil if there is no room
function M.open(review)
  local win = M.find(review)
    or reveal.if_room(function()
      local beside = source.to_split()
      local height = beside and beside ~= vim.api.nvim_get_current_win() and vim.api.nvim_win_get_height(beside) or 0
      local tall = height > 2 * SPARED_ROWS + 2 and height - SPARED_ROWS - 1 or nil
      local opened = beside and source.split(review.buf, { win = beside, split = "above", height = tall })
        or source.window_for(review.buf)
      review.opened[#review.opened + 1] = opened
      return opened
    end)
  review.win = win or review.win
  return win
end

---Closes what `open` made, unless the user has put it to another use or is typing in it.
---@param review pivi.Review
function M.close(review)
  for win, own in pairs(scrolloffs) do
    scratch.set_window_options(win, { scrolloff = vim.api.nvim_win_is_valid(win) and own or nil })
  end
  scrolloffs = {}
  for _, win in ipairs(review.opened) do
    local current = win == vim.api.nvim_get_current_win()
    if vim.api.nvim_win_is_valid(win) and vim.api.nvim_win_get_buf(win) == review.buf then
      local previous = vim.fn.win_getid(vim.fn.winnr("#"))
      -- The last window stays, and one whose unsaved text cannot be hidden.
      local closed = not (current and vim.fn.mode() ~= "n") and pcall(vim.api.nvim_win_close, win, false)
      if closed and current and previous ~= 0 and vim.api.nvim_win_is_valid(previous) then
        vim.api.nvim_set_current_win(previous)
      end
    end
  end
end

---@param hunk pivi.ReviewHunk
---@return integer first line
---@return integer last the one that its new lines hang on
function M.span(hunk)
  local last = math.max(hunk.row + #hunk.present, 1)
  return math.min(hunk.row + 1, last), last
end

---@param review pivi.Review
---@param win integer
---@return integer index of the hunk nearest to the cursor
function M.nearest(review, win)
  local line = vim.api.nvim_win_get_cursor(win)[1]
  ---@param index integer
  ---@return integer
  local function distance(index)
    local first, last = M.span(review.hunks[index])
    return math.max(first - line, line - last, 0)
  end
  local best = review.current
  for index in ipairs(review.hunks) do
    best = distance(index) < distance(best) and index or best
  end
  return best
end

---@param hunk pivi.ReviewHunk
---@return boolean # whether the current window has room for its new lines and its label where they are
local function ends_on_screen(hunk)
  local top = vim.fn.line("w0")
  local _, last = M.span(hunk)
  if hunk.row + #hunk.present == 0 then
    return vim.fn.winsaveview().topfill > #hunk.lines
  end
  return last >= top
    and vim.api.nvim_win_text_height(0, { start_row = top - 1, end_row = last - 1 }).all + #hunk.lines
      < vim.fn.winheight(0)
end

---@param review pivi.Review
---@param win integer
---@return boolean # whether the current hunk shows, as far as it can
function M.shows(review, win)
  local hunk = review.hunks[review.current]
  local first, last = M.span(hunk)
  return vim.api.nvim_win_call(win, function()
    local in_view = last >= vim.fn.line("w0") and first <= vim.fn.line("w$") and vim.fn.foldclosed(last) == -1
    return in_view and (review.brought == review.current or ends_on_screen(hunk))
  end)
end

---Neovim leaves virtual lines above the first line out of the current window, until it is scrolled up.
function M.show_top()
  if vim.fn.line("w0") == 1 then
    local above = vim.api.nvim_win_text_height(0, { start_row = 0, end_row = 0 }).fill
    vim.fn.winrestview({ topfill = math.min(above, vim.fn.winheight(0) - vim.fn.winline()) })
  end
end

---Puts the cursor on the current hunk, and as much of the hunk on the screen as fits.
---@param review pivi.Review
---@param win integer
function M.go(review, win)
  local hunk = review.hunks[review.current]
  local first, last = M.span(hunk)
  review.brought = review.current
  suspend_scrolloff(win)
  vim.api.nvim_win_call(win, function()
    -- With no fold there it fails, and `silent!` would leave that in v:errmsg.
    pcall(vim.api.nvim_command, ("%d,%dfoldopen!"):format(first, last))
    local height = vim.fn.winheight(0)
    local top = vim.fn.line("w0")
    local rows = last - first + 2 + #hunk.lines
    local fits = first >= top and ends_on_screen(hunk)
    local topline = fits and top or math.max(first - math.max(math.floor((height - rows) / 3), 0), 1)
    local above = vim.api.nvim_win_text_height(0, { start_row = topline - 1, end_row = topline - 1 }).fill
    vim.fn.winrestview({ lnum = first, col = 0, curswant = 0, topline = topline, topfill = topline == 1 and above or 0 })
  end)
end

return M
