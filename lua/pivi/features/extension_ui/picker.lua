-- A question in the user's vim.ui.select or vim.ui.input, which tell nothing of their windows and cannot be closed.
local attention = require("pivi.ui.attention")
local choose = require("pivi.base.choose")
local question_text = require("pivi.session.question_text")
local scheduler = require("pivi.base.scheduler")

local M = {}

-- To close a picker under the user's fingers would send the rest of the answer to a file.
local TYPING_MS = 1000
-- A picker may report its answer some time after its window has closed.
local REPORT_MS = 500

---@class pivi.PickerEvents
---@field answered fun(value?: any) also after `close`, by a picker that stayed open
---@field placed fun(first: integer, stop: integer) it has floating windows on these rows
---@field vanished fun() its window is gone, and it has reported nothing

---@class pivi.Picker
---@field win? integer the floating window that it gave the cursor
---@field private request table
---@field private events pivi.PickerEvents
---@field private group integer
---@field private blocking? boolean inside one that returns only once it is answered, as Neovim's own do
---@field private last_key? number
---@field private stop_listening? fun()
---@field private cancel_pause? fun()
---@field private on_gone? fun()
---@field private over? boolean
local Picker = {}
Picker.__index = Picker

---@param title string
---@param request table
---@return integer # the rows that Neovim's own picker takes at the bottom
function M.rows(title, request)
  local rows = 0
  for _, line in
    ipairs(vim.list_extend({ title, "" }, vim.tbl_map(question_text.label, question_text.options(request) or {})))
  do
    rows = rows + math.ceil((vim.api.nvim_strwidth(line) + 4) / vim.o.columns)
  end
  return rows
end

---@param request table
---@param events pivi.PickerEvents
---@return pivi.Picker
function M.new(request, events)
  local group = vim.api.nvim_create_augroup("pivi.picker", {})
  return setmetatable({ request = request, events = events, group = group }, Picker)
end

---@private
function Picker:finish()
  if not self.over then
    self.over = true
    vim.api.nvim_clear_autocmds({ group = self.group })
    for _, action in pairs({ self.stop_listening, self.cancel_pause }) do
      action()
    end
    if self.on_gone then
      scheduler.outside(self.on_gone)
    end
  end
end

---A floating window that takes the cursor before the user's next key is the picker's.
---@private
---@param older integer[] windows
function Picker:look_for_window(older)
  ---@param win integer
  ---@return boolean
  local function is_new_float(win)
    return not vim.list_contains(older, win) and vim.fn.win_gettype(win) == "popup"
  end
  if self.over or self.win or self.last_key or not is_new_float(vim.api.nvim_get_current_win()) then
    return
  end
  self.win = vim.api.nvim_get_current_win()
  vim.api.nvim_create_autocmd("WinClosed", {
    group = self.group,
    pattern = tostring(self.win),
    callback = function()
      self.cancel_pause = self.cancel_pause
        or attention.after_pause(REPORT_MS, function()
          self:finish()
          self.events.vanished()
        end)
    end,
  })
  -- A float has no position until it is drawn.
  vim.cmd.redraw()
  local first = vim.o.lines
  local stop = 0
  for win in vim.iter(vim.api.nvim_tabpage_list_wins(0)):filter(is_new_float) do
    local config = vim.api.nvim_win_get_config(win)
    local row = vim.api.nvim_win_get_position(win)[1]
    local is_backdrop = win ~= self.win and config.height >= vim.o.lines - vim.o.cmdheight
    if not (is_backdrop or config.hide) then
      local border = type(config.border) == "table" and 2 or 0
      first = math.min(first, row)
      stop = math.max(stop, row + config.height + border)
    end
  end
  self.events.placed(first, stop)
end

---Call it outside the scheduler's slices: it may not return until it is answered.
---@param title string
function Picker:open(title)
  local older = vim.api.nvim_list_wins()
  local options = question_text.options(self.request)
  local function look()
    scheduler.outside(function()
      self:look_for_window(older)
    end)
  end
  ---@param value any
  local function answered(value)
    local dismissed_by_us = value == nil and (self.over or self.on_gone)
    self:finish()
    if not dismissed_by_us then
      self.events.answered(value)
    end
  end
  vim.api.nvim_create_autocmd("WinEnter", { group = self.group, callback = look })
  self.stop_listening = attention.listen(function()
    self.last_key = vim.uv.hrtime() / 1e6
  end)
  look()
  self.blocking = true
  local opened, problem = pcall(function()
    if options then
      choose(options, { prompt = title, format_item = question_text.label }, answered)
    else
      vim.ui.input({ prompt = title .. " " }, answered)
    end
  end)
  self.blocking = false
  if not opened or self.on_gone then
    self:finish()
  end
  -- <C-c> can reach Neovim's own list as an interrupt.
  if not opened and not self.on_gone and not tostring(problem):find("Keyboard interrupt", 1, true) then
    error(problem, 0)
  elseif not opened and not self.on_gone then
    self.events.answered(nil)
  end
end

---@private
---@return string # what the user has typed into it
function Picker:typed()
  if not (self.win and vim.api.nvim_win_is_valid(self.win)) then
    return self.blocking and vim.fn.getcmdline() or ""
  end
  local buf = vim.api.nvim_win_get_buf(self.win)
  return table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n"):sub(#vim.fn.prompt_getprompt(buf) + 1)
end

---Closes it as soon as the user is not typing. One with neither a floating window nor the command line stays.
---@param keep fun(typed: string) gets an answer that was being written
---@param on_gone fun()
---@return nil
function Picker:close(keep, on_gone)
  if self.over then
    return on_gone()
  end
  self.on_gone = on_gone
  local function dismiss()
    if self.request.method == "input" then
      keep(self:typed())
    end
    if self.blocking then
      return vim.api.nvim_feedkeys(vim.keycode("<C-c>"), "in", false)
    end
    self:finish()
    if self.win and vim.api.nvim_win_is_valid(self.win) then
      if vim.fn.win_gettype() == "popup" then
        vim.cmd.stopinsert()
      end
      vim.api.nvim_win_close(self.win, true)
    end
  end
  if self.cancel_pause then
    self.cancel_pause()
  end
  local typing = self.last_key and vim.uv.hrtime() / 1e6 - self.last_key < TYPING_MS
  if self.win or self.blocking then
    self.cancel_pause = attention.after_pause(typing and TYPING_MS or 0, dismiss)
  else
    self:finish()
  end
end

return M
