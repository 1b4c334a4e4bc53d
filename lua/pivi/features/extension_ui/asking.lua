-- Puts one question to the user: first its text, and after a pause in the keys, what takes the answer.
local attention = require("pivi.ui.attention")
local failures = require("pivi.base.failures")
local origins = require("pivi.features.extension_ui.origin")
local pickers = require("pivi.features.extension_ui.picker")
local scheduler = require("pivi.base.scheduler")
local text_dialog = require("pivi.features.extension_ui.text_dialog")
local waits = require("pivi.features.extension_ui.waits")
local windows = require("pivi.features.extension_ui.question_window")

local M = {}

---@class pivi.AskingEvents
---@field answered fun(value?: any)
---@field put_off fun() it has left the screen unanswered
---@field edit fun() the pause is over, and it asks for a text to be edited

---@class pivi.Asking
---@field session pivi.Session
---@field private request table
---@field private wording pivi.Wording
---@field private events pivi.AskingEvents
---@field package origin pivi.Origin
---@field package window pivi.QuestionWindow
---@field private picker? pivi.Picker
---@field package waits pivi.Waits
---@field private read? boolean the user has had the text by itself, to its end
---@field private over? boolean
local Asking = {}
Asking.__index = Asking

---@param session pivi.Session
---@param request table
---@param wording pivi.Wording
---@param events pivi.AskingEvents
---@return pivi.Asking
function M.new(session, request, wording, events)
  local self = setmetatable({ session = session, request = request, wording = wording, events = events }, Asking)
  self.origin = origins.here()
  self.waits = waits.new(session.label)
  self.window = windows.open(wording)
  return self
end

---Takes it off the screen.
---@param on_gone fun()
function Asking:close(on_gone)
  self.over = true
  self.waits:end_all()
  local function clear()
    scheduler
      .job(self.session.label, "close a question", function()
        local had_cursor = self.picker or vim.api.nvim_get_current_win() == self.window.win
        self.origin:return_from(self.window.win)
        self.window:close()
        if had_cursor then
          self.origin:resume_insert()
        end
        on_gone()
      end)
      :request()
  end
  if self.picker then
    self.picker:close(function(typed)
      self.session.draft:give_back({ typed })
    end, clear)
  else
    clear()
  end
end

---@private
---@param stays fun(): boolean looked at after each key
function Asking:put_off_unless(stays)
  self.waits:check({ keys = true }, function()
    if not (self.window:is_open() and stays()) then
      self.events.put_off()
    end
  end)
end

---@private
---@param milliseconds integer
---@param stays fun(): boolean
function Asking:go_on_after_pause(milliseconds, stays)
  self.waits:end_all()
  self:put_off_unless(stays)
  self.waits:add(attention.after_pause(milliseconds, function()
    if self.window:is_open() and stays() then
      self:go_on()
    else
      self.events.put_off()
    end
  end))
end

---@private
function Asking:offer_reading()
  self.waits:end_all()
  self.window:enter(self.events.put_off)
  self.window:offer_reading(function()
    self.read = true
    self:on_request()
  end)
  self:put_off_unless(function()
    return vim.fn.win_gettype() == "popup" or vim.fn.getcmdwintype() ~= ""
  end)
end

---@private
---@param first integer
---@param stop integer
function Asking:make_room(first, stop)
  if self.over or not self.window:is_open() or self.window:avoid(first, stop) then
    return
  elseif self.read then
    self.window:close()
  else
    self.picker:close(function() end, function()
      if not self.over then
        self.picker = nil
        self:offer_reading()
      end
    end)
  end
end

---@private
function Asking:pick()
  local picker = pickers.new(self.request, {
    answered = self.events.answered,
    vanished = self.events.put_off,
    placed = function(first, stop)
      self:make_room(first, stop)
    end,
  })
  self.picker = picker
  scheduler.outside(function()
    if self.over then
      return
    end
    vim.cmd.redraw()
    local opened = failures.protect(self.session.label, self.request.method .. " dialog", function()
      picker:open(self.wording.title)
      return true
    end)
    if not opened then
      self.events.answered(nil)
    end
  end)
end

---@private
---@return nil
function Asking:go_on()
  self.waits:end_all()
  local is_edit = self.request.method == "editor"
  local rows = vim.o.lines
  local fits = is_edit and text_dialog.has_room_for(self.wording)
    or not is_edit and self.window:avoid(rows - pickers.rows(self.wording.title, self.request), rows)
  if not (fits or self.read or self.wording.brief) then
    return self:offer_reading()
  end
  self.origin:return_from(self.window.win)
  if is_edit then
    return self.events.edit()
  elseif self.wording.brief or not fits then
    self.window:close()
  end
  self:pick()
end

---Opens unasked. Until the pause is over, keys go where they were going.
function Asking:by_itself()
  self:go_on_after_pause(attention.NOTICE_MS, function()
    return attention.welcomes(self.session)
  end)
end

---Opens because the user asks for it.
---@return boolean # false if it is in a picker that cannot be found
function Asking:on_request()
  if self.picker then
    return self.picker.win ~= nil and vim.fn.win_gotoid(self.picker.win) == 1
  elseif self.over or not self.window:is_open() then
    return false
  end
  self.window:enter(self.events.put_off)
  self:go_on_after_pause(attention.BOUNCE_MS, function()
    return vim.api.nvim_get_current_win() == self.window.win and vim.fn.getcmdtype() == ""
  end)
  return true
end

return M
