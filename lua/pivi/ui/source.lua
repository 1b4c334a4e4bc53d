-- The user's own window, where files are opened.
local notify = require("pivi.base.notify")
local paths = require("pivi.base.paths")

local M = {}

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
    and not vim.startswith(vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(win)), "pivi://")
end

---@param win integer
---@return boolean
local function takes_files(win)
  return is_users(win) and vim.bo[vim.api.nvim_win_get_buf(win)].buftype == "" and not vim.wo[win].winfixbuf
end

---@param win integer one that the user is in, or leaves
function M.note(win)
  last = is_users(win) and win or last
end

---@param fits? fun(win: integer): boolean
---@return integer? win the user's current or last window in this tab page
function M.find(fits)
  local candidates = vim.list_extend({ vim.api.nvim_get_current_win(), last }, vim.api.nvim_tabpage_list_wins(0))
  return vim.iter(candidates):find(fits or is_users)
end

---@param buf integer
---@return integer win
local function split_for(buf)
  return vim.api.nvim_open_win(buf, false, { win = -1, split = vim.o.columns < 120 and "above" or "left" })
end

---@return integer win a window of the user's, made if there is none
function M.window()
  return M.find() or split_for(vim.api.nvim_create_buf(true, false))
end

---@param buf integer
---@return integer win one of the user's that shows the buffer or can, made if there is none
function M.window_for(buf)
  local win = M.find(function(candidate)
    return is_users(candidate) and vim.api.nvim_win_get_buf(candidate) == buf
  end) or M.find(takes_files)
  local old = win and vim.api.nvim_win_get_buf(win)
  if not win then
    win = split_for(buf)
  elseif old ~= buf and vim.bo[old].modified and not vim.o.hidden then
    win = vim.api.nvim_open_win(buf, false, { win = win, split = "above" })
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
  local win = M.window_for(buf)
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
