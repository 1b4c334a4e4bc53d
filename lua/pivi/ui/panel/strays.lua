-- Moves a file that is opened from the panel, as by `:edit` or `:split`, over to the user's side.
local layout = require("pivi.ui.panel.layout")
local reveal = require("pivi.ui.reveal")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local source = require("pivi.ui.source")

local M = {}

---A variable says so, so that it outlasts `:Pi reload`.
---@param win integer
---@param buf? integer the one of pivi's that the window is for
function M.reserve(win, buf)
  vim.w[win].pivi_home = buf
end

---@param win integer that shows another buffer than its own
---@param home integer
---@return nil
local function send_to_code_window(win, home)
  local buf = vim.api.nvim_win_get_buf(win)
  local view = vim.api.nvim_win_call(win, vim.fn.winsaveview)
  local target = reveal.if_room(function()
    return source.window_for(buf)
  end)
  if not target then
    return M.reserve(win, nil)
  end
  vim.api.nvim_win_call(target, function()
    vim.cmd("normal! m'")
  end)
  scratch.put(target, buf)
  scratch.put(win, home)
  vim.api.nvim_win_call(target, function()
    -- The first line is where a file opens when no place is asked for, and the cursor there is then better left.
    if view.lnum > 1 or view.col > 0 then
      vim.fn.winrestview(view)
      vim.cmd("normal! zvzz")
    end
  end)
  if vim.api.nvim_get_current_win() == win then
    vim.api.nvim_set_current_win(target)
  end
end

---The windows that were split from the panel since the last look, each with the one that it came from.
---@type table<integer, integer>
local splits = {}

---@param win integer
---@param from integer
local function move_split(win, from)
  local here = layout.splits()
  if not (vim.list_contains(here, win) and vim.list_contains(here, from)) then
    return
  end
  local buf = vim.api.nvim_win_get_buf(win)
  local place, origin = vim.fn.getwininfo(win)[1], vim.fn.getwininfo(from)[1]
  local stacked = place.wincol == origin.wincol and place.width == origin.width
  local abreast = place.winrow == origin.winrow and place.height + place.winbar == origin.height + origin.winbar
  if vim.wo[from].diff then
    vim.api.nvim_win_call(from, vim.cmd.diffoff)
  end
  if vim.b[buf].pivi_part == "prompt" then
    M.reserve(win, buf)
  end
  -- `:botright` and `:copen` say where they want their window.
  if vim.list_contains({ "", "help" }, vim.bo[buf].buftype) and (stacked or abreast) then
    -- For the moment it counts as the panel's, so that it is not found itself.
    M.reserve(win, buf)
    local beside = source.to_split()
    M.reserve(win, nil)
    local side = stacked and (vim.o.splitbelow and "below" or "above") or (vim.o.splitright and "right" or "left")
    reveal.if_room(function()
      return vim.api.nvim_win_set_config(win, beside and { win = beside, split = side } or source.edge())
    end)
  end
end

local look = scheduler.job("editor", "move a file out of the panel", function()
  local made = splits
  splits = {}
  for win, from in pairs(made) do
    move_split(win, from)
  end
  for _, win in ipairs(layout.splits()) do
    local home = vim.w[win].pivi_home
    local buf = vim.api.nvim_win_get_buf(win)
    if home and scratch.is_own(buf) then
      M.reserve(win, vim.b[buf].pivi_part and buf or home)
    elseif home and vim.api.nvim_buf_is_loaded(home) then
      send_to_code_window(win, home)
    elseif home then
      -- A plugin has deleted the buffer and kept its window, which is no place for a file.
      local is_spare = source.find() ~= nil and (vim.o.hidden or not vim.bo[buf].modified)
      M.reserve(win, nil)
      if is_spare then
        vim.api.nvim_win_hide(win)
      end
    end
  end
end)

---@param group integer
function M.watch(group)
  local left
  vim.api.nvim_create_autocmd("WinLeave", {
    group = group,
    callback = function()
      left = vim.w.pivi_home and vim.api.nvim_get_current_win()
    end,
  })
  vim.api.nvim_create_autocmd("WinNew", {
    group = group,
    callback = function()
      local win = vim.api.nvim_get_current_win()
      if left and not vim.g.SessionLoad and vim.fn.win_getid(vim.fn.winnr("#")) == left then
        splits[win] = left
        look:request()
      end
    end,
  })
  vim.api.nvim_create_autocmd("BufEnter", {
    group = group,
    callback = function(event)
      if vim.g.SessionLoad then
        M.reserve(0, nil)
      elseif vim.w.pivi_home and vim.w.pivi_home ~= event.buf then
        look:request()
      end
    end,
  })
end

return M
