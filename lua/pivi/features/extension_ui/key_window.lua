-- The window of a component or a program, which takes every key. Like any question it first only shows itself.
local attention = require("pivi.ui.attention")
local keys = require("pivi.ui.keys")
local notify = require("pivi.base.notify")
local origins = require("pivi.features.extension_ui.origin")
local panel = require("pivi.ui.panel")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local waits = require("pivi.features.extension_ui.waits")

local M = {}

M.HINT = "<C-\\><C-n> leaves"
M.OPTIONS = {
  wrap = false,
  foldenable = false,
  conceallevel = 0,
  scrolloff = 0,
  sidescrolloff = 0,
  winbar = "",
  winblend = 0,
  winhighlight = "NormalFloat:Normal,FloatBorder:PiviLineNumber,FloatTitle:PiviPending,FloatFooter:PiviDim",
}

local RESUME = { name = "resume", keys = { i = "n", a = "n", ["<CR>"] = "n" }, description = "Give it the keys again" }
local LATER = { name = "close", keys = { q = "n", ["<Esc>"] = "n" }, description = "Let it wait for :Pi answer" }
local ABORT = { name = "abort", keys = { ["<C-c>"] = "n" }, description = "End it, and abort the run" }
local LIST = { name = "keys", keys = { ["g?"] = "n" }, description = "List these keys" }

-- Neovim keeps a paste for `.` to repeat, and this one may be a secret. An insert of nothing takes its place.
local forgetting = scheduler.job("components", "forget a paste", function()
  local buf = scratch.buffer()
  vim.api.nvim_buf_call(buf, function()
    vim.cmd("noautocmd normal! i")
  end)
  scratch.delete(buf)
end)

---@class pivi.Exhibit what such a window shows
---@field text_buffer fun(): integer for while it takes no keys
---@field terminal_buffer fun(): integer
---@field place fun(): vim.api.keyset.win_config
---@field asked? boolean the user has called for it by name
---@field on_change fun(requested?: boolean) the window has opened or closed, or has another buffer

---@class pivi.KeyWindow
---@field win? integer until it is closed
---@field private session pivi.Session
---@field private exhibit pivi.Exhibit
---@field private events pivi.AskingEvents
---@field package origin pivi.Origin
---@field package waits pivi.Waits
---@field entered? boolean it has had the keys
local KeyWindow = {}
KeyWindow.__index = KeyWindow

---Opens it. The cursor stays where it is.
---@param session pivi.Session
---@param exhibit pivi.Exhibit
---@param events pivi.AskingEvents
---@return pivi.KeyWindow
function M.open(session, exhibit, events)
  local self = setmetatable({ session = session, exhibit = exhibit, events = events }, KeyWindow)
  self.waits = waits.new(session.label)
  self.origin = origins.here()
  panel.show(session)
  local config = vim.tbl_extend("force", exhibit.place(), { style = "minimal", zindex = 48 })
  self.win = vim.api.nvim_open_win(exhibit.text_buffer(), false, config)
  scratch.set_window_options(self.win, M.OPTIONS)
  return self
end

---@return boolean
function KeyWindow:is_open()
  return self.win ~= nil and vim.api.nvim_win_is_valid(self.win)
end

function KeyWindow:fit()
  if self:is_open() then
    vim.api.nvim_win_set_config(self.win, self.exhibit.place())
  end
end

---@private
---@param buf integer
function KeyWindow:put(buf)
  scratch.put(self.win, buf)
  self:fit()
  vim.api.nvim_win_set_config(self.win, { style = "minimal" })
  scratch.set_window_options(self.win, M.OPTIONS)
  keys.map(buf, RESUME, function()
    self:take_keys(true)
  end)
  keys.map(buf, LATER, self.events.put_off)
  keys.map(buf, ABORT, function()
    vim.cmd("Pi abort")
  end)
  keys.map(buf, LIST, function()
    keys.show("component", { RESUME, LATER, ABORT, LIST }, 9)
  end)
end

---It stays while the user is in it, or in a float above it.
---@private
function KeyWindow:follow_user()
  local current = vim.api.nvim_get_current_win()
  if not self:is_open() or current ~= self.win and vim.fn.win_gettype() ~= "popup" then
    self.events.put_off()
  elseif current == self.win and vim.api.nvim_get_mode().mode == "nt" then
    local buf = self.exhibit.text_buffer()
    if buf ~= vim.api.nvim_get_current_buf() then
      self:put(buf)
      self.exhibit.on_change()
    end
  end
end

---@private
---@param requested? boolean by a key, which may have been struck twice
function KeyWindow:take_keys(requested)
  self.waits:end_all()
  self.entered = true
  notify.forget_latest()
  local buf = self.exhibit.terminal_buffer()
  -- Many a user leaves a terminal with Escape, which here is the way to cancel.
  vim.keymap.set("t", "<Esc>", "<Esc>", { buffer = buf, nowait = true })
  vim.api.nvim_set_current_win(self.win)
  self:put(buf)
  self.exhibit.on_change(requested)
  origins.change_mode("i")
  self.waits:check({ events = { "TermLeave", "WinEnter", "WinClosed" } }, function()
    self:follow_user()
  end)
  self.waits:add(attention.listen(function(pasted)
    if pasted and vim.api.nvim_get_current_win() == self.win then
      forgetting:request()
    end
  end))
end

---Opens unasked. Until the pause is over, keys go where they were going.
function KeyWindow:by_itself()
  if self.exhibit.asked and attention.awaits(self.session) then
    return self:take_keys(true)
  end
  local function stays()
    return self:is_open() and attention.welcomes(self.session) or self.events.put_off()
  end
  self.exhibit.on_change()
  self.waits:check({ keys = true, events = { "WinClosed" } }, function()
    stays()
  end)
  self.waits:add(attention.after_pause(attention.NOTICE_MS, function()
    if stays() then
      self:take_keys()
    end
  end))
end

---@return boolean
function KeyWindow:on_request()
  if self:is_open() then
    self:take_keys(true)
  end
  return self:is_open()
end

---@param action fun()
---@return nil
local function after_terminal_mode(action)
  local arrived = scheduler.expect()
  vim.api.nvim_create_autocmd("TermLeave", {
    once = true,
    callback = function()
      scheduler.outside(function()
        notify.show_latest()
        action()
      end)
      arrived()
    end,
  })
end

---Takes it off the screen.
---@param on_gone fun()
function KeyWindow:close(on_gone)
  local win = self.win --[[@as integer]]
  self.waits:end_all()
  self.win = nil
  scheduler
    .job(self.session.label, "close a component", function()
      -- A user's TermClose autocommand may have taken the window from under the cursor.
      local had_cursor = vim.api.nvim_get_current_win() == win or self.entered and not vim.api.nvim_win_is_valid(win)
      self.origin:return_from(win)
      if vim.api.nvim_win_is_valid(win) then
        vim.api.nvim_win_close(win, true)
      end
      self.exhibit.on_change()
      if had_cursor and vim.fn.mode() == "t" then
        self.origin:leave_terminal_mode()
        return after_terminal_mode(function()
          attention.sent_to(self.session)
          on_gone()
        end)
      elseif had_cursor then
        self.origin:resume_insert()
      end
      on_gone()
    end)
    :request()
end

return M
