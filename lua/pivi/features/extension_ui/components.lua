-- A session's components that take keys. While one has them, it is a question like any other.
local attention = require("pivi.ui.attention")
local clock = require("pivi.base.clock")
local dialogs = require("pivi.features.extension_ui.dialogs")
local key_window = require("pivi.features.extension_ui.key_window")
local keyboards = require("pivi.features.extension_ui.keyboard")
local layers = require("pivi.features.extension_ui.layers")
local link = require("pivi.features.extension_ui.link")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local views = require("pivi.ui.views")

local M = {}

-- Whoever has pressed a key this lately may be about to press another.
M.TYPING_MS = 1000
local NOTHING = { layers = {} }

---@class pivi.ComponentsFrame
---@field layers pivi.Layer[]
---@field turn? {id: integer, name: string, asked: boolean, quiet: boolean}
---@field byKey? boolean a key has ended the last turn

---@class pivi.Components
---@field private session pivi.Session
---@field private frame pivi.ComponentsFrame as it is shown
---@field private latest pivi.ComponentsFrame as it was sent
---@field private last_key number
---@field private lingering? fun() ends the wait for a pause
---@field private focused? pivi.Layer the last that had the keys
---@field private dialog? pivi.Dialog
---@field private window? pivi.KeyWindow
---@field private keyboard? pivi.Keyboard
---@field private text_buf? integer
---@field private others pivi.LayerWindow[]
---@field private autocommand? integer
local Components = {}
Components.__index = Components

---@param session pivi.Session
---@return pivi.Components
local function new(session)
  return setmetatable({ session = session, frame = NOTHING, latest = NOTHING, others = {}, last_key = 0 }, Components)
end

---@param session pivi.Session
---@return pivi.Components
function M.of(session)
  return session:slot(new)
end

---@private
---@return integer
function Components:text_buffer()
  if not (self.text_buf and vim.api.nvim_buf_is_loaded(self.text_buf)) then
    self.text_buf = layers.buffer()
  end
  return self.text_buf
end

---@private
---@return integer
function Components:terminal_buffer()
  if not (self.keyboard and vim.api.nvim_buf_is_loaded(self.keyboard.buf)) then
    self.keyboard = keyboards.new(function(bytes)
      local turn = self.frame.turn
      if turn then
        self.last_key = clock.now()
        link.ask(self.session, "keys", { bytes = bytes, turn = turn.id })
      end
    end)
  end
  return self.keyboard.buf
end

---@private
---@param events pivi.AskingEvents
---@return pivi.KeyWindow
function Components:open_window(events)
  self.window = key_window.open(self.session, {
    asked = self.frame.turn.asked,
    text_buffer = function()
      return self:text_buffer()
    end,
    terminal_buffer = function()
      return self:terminal_buffer()
    end,
    place = function()
      local name = (self.frame.turn or {}).name or ""
      return layers.place(self.session, self.focused, ("%s · %s"):format(name, key_window.HINT))
    end,
    on_change = function(requested)
      if requested then
        self.keyboard:hold(true)
      end
      self:draw()
    end,
  }, events)
  return self.window
end

---@private
function Components:drop_buffers()
  if self.keyboard then
    self.keyboard:release()
    scratch.delete(self.keyboard.buf)
  end
  scratch.delete(self.text_buf)
  self.keyboard = nil
  self.text_buf = nil
end

---@private
---@param window pivi.KeyWindow
function Components:draw_focused(window)
  window:fit()
  local buf = vim.api.nvim_win_get_buf(window.win)
  if self.keyboard and buf == self.keyboard.buf then
    self.keyboard:draw(self.focused.lines, vim.api.nvim_win_get_height(window.win))
  elseif buf == self.text_buf then
    layers.fill(buf, self.focused)
  end
end

---An overlay that takes no keys would hide the user's files, so it shows only while the user is in the panel.
---@private
function Components:draw()
  local session = self.session
  local window = self.window and self.window:is_open() and self.window or nil
  local in_panel = vim.list_contains(views.buffers(session), vim.api.nvim_get_current_buf())
  local others = {}
  local reserved = 0
  for _, layer in ipairs(self.frame.layers) do
    others[#others + 1] = not layer.focused and layer.lines[1] and (window or in_panel and layer.place) and layer or nil
    reserved = window and not layer.place and #layer.lines or reserved
  end
  views.of(session).prompt:reserve(reserved)
  layers.show(session, self.others, others)
  if window then
    self:draw_focused(window)
  elseif not (self.keyboard and vim.fn.bufwinid(self.keyboard.buf) ~= -1) then
    self:drop_buffers()
  end
end

---@private
function Components:follow_windows()
  if self.frame.layers[1] and not self.autocommand then
    local drawing = scheduler.job(self.session.label, "place components", function()
      self:draw()
    end)
    self.autocommand = vim.api.nvim_create_autocmd({ "BufEnter", "WinResized", "VimResized" }, {
      callback = function()
        drawing:request()
      end,
    })
  elseif self.autocommand and not self.frame.layers[1] then
    vim.api.nvim_del_autocmd(self.autocommand)
    self.autocommand = nil
  end
end

---@private
---@param frame pivi.ComponentsFrame
function Components:put_up(frame)
  local before = self.frame.turn
  local turn = frame.turn
  self.frame = frame
  self.focused = vim.iter(frame.layers):find(function(layer)
    return layer.focused
  end) or self.focused
  if self.dialog and not (turn and dialogs.is_open(self.dialog)) then
    dialogs.drop(self.dialog)
    self.dialog = nil
  end
  local is_new = turn and turn.id ~= (before or {}).id
  if turn and is_new and self.dialog then
    self.dialog.request.title = turn.name
    self.session:changed()
    if self.keyboard then
      self.keyboard:hold()
    end
  elseif turn and is_new then
    -- `dismiss` ends it, since a hidden overlay is no question and must end too.
    self.dialog = dialogs.ask(self.session, { method = "custom", title = turn.name }, function() end)
    self.dialog.announced = turn.quiet
    self.dialog.present = function(events)
      return self:open_window(events)
    end
  end
  self:follow_windows()
  self:draw()
end

---Shows the latest frame, or nothing while a program has the terminal.
function Components:update()
  if self.lingering then
    self.lingering()
    self.lingering = nil
  end
  self:put_up(link.of(self.session).programs > 0 and NOTHING or self.latest)
end

---One that ends by itself under the user's fingers stays until they rest, or the next key would reach a file.
---@param frame pivi.ComponentsFrame
function Components:show(frame)
  local has_keys = self.keyboard and vim.api.nvim_get_current_buf() == self.keyboard.buf and vim.fn.mode() == "t"
  local by_itself = self.frame.turn and not frame.turn and not frame.byKey
  self.latest = frame
  if self.lingering and not frame.turn then
    return
  elseif has_keys and by_itself and clock.now() - self.last_key < M.TYPING_MS then
    self.lingering = attention.after_pause(attention.BOUNCE_MS, function()
      self:update()
    end)
  else
    self:update()
  end
end

---For when the child has gone.
function Components:clear()
  self.latest = NOTHING
  self:update()
end

return M
