-- A session's components that take keys. While one has them, it is a question like any other.
local attention = require("pivi.ui.attention")
local dialogs = require("pivi.features.extension_ui.dialogs")
local key_window = require("pivi.features.extension_ui.key_window")
local keyboards = require("pivi.features.extension_ui.keyboard")
local layers = require("pivi.features.extension_ui.layers")
local link = require("pivi.features.extension_ui.link")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local views = require("pivi.ui.views")

local M = {}

---@class pivi.ComponentsFrame
---@field layers pivi.Layer[]
---@field turn? {id: integer, name: string, asked: boolean, quiet: boolean}

---@class pivi.Components
---@field private session pivi.Session
---@field private frame pivi.ComponentsFrame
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
  return setmetatable({ session = session, frame = { layers = {} }, others = {} }, Components)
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
        attention.sent_to(self.session)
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

---@param frame pivi.ComponentsFrame
function Components:show(frame)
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

return M
