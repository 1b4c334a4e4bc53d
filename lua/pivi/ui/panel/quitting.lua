-- Lets the panel go with the last of the user's windows, so that one `:quit` leaves.
local layout = require("pivi.ui.panel.layout")
local notify = require("pivi.base.notify")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local views = require("pivi.ui.views")

local M = {}

---@param win integer
---@return boolean # whether it only serves the others
local function is_minor(win)
  local kind = vim.bo[vim.api.nvim_win_get_buf(win)].buftype
  return kind == "help" or kind == "quickfix" or vim.wo[win].previewwindow
end

---@return integer[]? # pivi's windows in this tab page, if they are all that the current one would leave behind
local function left_behind()
  local current = vim.api.nvim_get_current_win()
  local buf = vim.api.nvim_get_current_buf()
  local splits = layout.splits()
  local is_passing = scratch.is_own(buf) and not vim.b.pivi_part
  if is_passing or is_minor(current) or not vim.list_contains(splits, current) then
    return nil
  end
  local own = {}
  for _, win in ipairs(splits) do
    local shown = vim.api.nvim_win_get_buf(win)
    local is_panel = vim.b[shown].pivi_part ~= nil and shown ~= buf
    if win ~= current and (is_panel or vim.w[win].pivi_follow and not vim.bo[shown].modified) then
      own[#own + 1] = win
    elseif win ~= current and not is_minor(win) then
      return nil
    end
  end
  return own[1] and own
end

---@return boolean
local function would_end_a_run()
  return vim.fn.tabpagenr("$") == 1
    and vim.iter(registry.all()):any(function(session)
      return session:is("ready") and session:is("busy")
    end)
end

---@param show fun(session: pivi.Session)
---@return nil
local function before_quit(show)
  local own = left_behind()
  local current = vim.api.nvim_get_current_win()
  if not own then
    return
  elseif would_end_a_run() then
    return scheduler.outside(function()
      if not vim.api.nvim_win_is_valid(current) then
        notify.info("Pi is still working; :qall ends it")
      end
    end)
  end
  local sizes = vim.fn.winrestcmd()
  local count = #layout.splits()
  local sessions = {}
  for _, win in ipairs(own) do
    sessions[#sessions + 1] = views.session_of(vim.api.nvim_win_get_buf(win))
    vim.api.nvim_win_close(win, true)
  end
  -- Neovim may yet refuse, as for unsaved text. After E173 it obeys the next `:quit`, if no command comes between.
  scheduler.outside(function()
    local refused = vim.v.exiting == vim.NIL and vim.api.nvim_get_current_win() == current
    if refused and not vim.v.errmsg:find("^E173:") then
      vim.iter(sessions):each(show)
      vim.cmd(count == #layout.splits() and sizes or "")
    end
  end)
end

---@param group integer
---@param show fun(session: pivi.Session)
function M.watch(group, show)
  vim.api.nvim_create_autocmd("QuitPre", {
    group = group,
    nested = true,
    callback = function(event)
      -- With a count, `:quit` is for another window.
      if event.buf == vim.api.nvim_get_current_buf() then
        before_quit(show)
      end
    end,
  })
end

return M
