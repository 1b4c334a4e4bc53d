-- The user's own window, where files are opened.
local notify = require("pivi.base.notify")
local paths = require("pivi.base.paths")
local reveal = require("pivi.ui.reveal")
local scratch = require("pivi.base.scratch")

local M = {}

-- Such a buffer only waits for the first file.
local START_SCREENS = { "alpha", "dashboard", "ministarter", "snacks_dashboard", "startify" }

---@type integer?
local last

---@param win? integer
---@return boolean
local function is_users(win)
  return win ~= nil
    and vim.api.nvim_win_is_valid(win)
    and vim.api.nvim_win_get_tabpage(win) == vim.api.nvim_get_current_tabpage()
    and vim.api.nvim_win_get_config(win).relative == ""
    and (not vim.w[win].pivi_follow or win == vim.api.nvim_get_current_win())
    and not vim.w[win].pivi_home
    and not scratch.is_own(vim.api.nvim_win_get_buf(win))
end

---@param win integer
---@return boolean
local function stands_alone(win)
  local options = vim.wo[win]
  return not (options.diff or options.scrollbind or options.cursorbind or options.previewwindow)
end

---@param win integer
---@return boolean
local function takes_files(win)
  local options = vim.bo[vim.api.nvim_win_get_buf(win)]
  return stands_alone(win)
    and not vim.wo[win].winfixbuf
    and (options.buftype == "" or vim.list_contains(START_SCREENS, options.filetype))
end

---@param win integer one that the user is in, or leaves
function M.note(win)
  last = is_users(win) and win or last
end

---@param fits? fun(win: integer): boolean
---@return integer? win the user's current or last window in this tab page
function M.find(fits)
  local candidates = vim.list_extend({ vim.api.nvim_get_current_win(), last }, vim.api.nvim_tabpage_list_wins(0))
  return vim.iter(candidates):find(function(win)
    return is_users(win) and (not fits or fits(win))
  end)
end

---@return integer? win one of the user's that can be split: no half of a diff, and no side bar
function M.to_split()
  return M.find(takes_files)
    or M.find(function(win)
      return stands_alone(win) and not (vim.wo[win].winfixwidth or vim.wo[win].winfixheight)
    end)
end

---@return vim.api.keyset.win_config # for a split at the editor's edge, away from the panel
function M.edge()
  return { win = -1, split = vim.o.columns < 120 and "above" or "left" }
end

---Opens a window that takes no part in a diff, even of the same buffer.
---@param buf integer
---@param place vim.api.keyset.win_config
---@return integer win
function M.split(buf, place)
  local win = vim.api.nvim_open_win(buf, false, place)
  if vim.wo[win].diff then
    vim.api.nvim_win_call(win, vim.cmd.diffoff)
  end
  scratch.set_window_options(win, { scrollbind = false, cursorbind = false })
  return win
end

---@return integer win a window of the user's, made if there is none
function M.window()
  return M.find() or M.split(vim.api.nvim_create_buf(true, false), M.edge())
end

---@param buf integer
---@return integer win one of the user's that shows the buffer or can, made if there is none
function M.window_for(buf)
  local win = M.find(function(candidate)
    return vim.api.nvim_win_get_buf(candidate) == buf
  end) or M.find(takes_files)
  local old = win and vim.api.nvim_win_get_buf(win)
  if not win then
    win = M.split(buf, M.edge())
  elseif old ~= buf and vim.bo[old].modified and not vim.o.hidden then
    win = M.split(buf, { win = win, split = "above" })
  end
  return win
end

---Opens a file and goes there. The name is never given to an Ex command.
---@param location pivi.Location
---@return nil
function M.open(location)
  local exists = vim.fn.filereadable(location.path) == 1 or vim.fn.bufloaded(location.path) == 1
  local buf = exists and vim.fn.bufadd(location.path)
  if not buf then
    return notify.warn(("%s does not exist"):format(paths.shorten(location.path, vim.fn.getcwd())))
  end
  vim.bo[buf].buflisted = true
  local win = reveal.if_room(function()
    return M.window_for(buf)
  end)
  if not win then
    vim.cmd("tab split")
    win = vim.api.nvim_get_current_win()
  end
  vim.api.nvim_set_current_win(win)
  vim.cmd("normal! m'")
  vim.api.nvim_set_current_buf(buf)
  vim.api.nvim_win_set_cursor(
    win,
    { math.min(location.line, vim.api.nvim_buf_line_count(buf)), (location.column or 1) - 1 }
  )
  vim.cmd("normal! zvzz")
end

return M
