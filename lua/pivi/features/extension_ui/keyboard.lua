-- The terminal buffer through which a component gets keys and pastes. No key is stored in a buffer on its way.
local attention = require("pivi.ui.attention")
local sgr = require("pivi.base.sgr")

local M = {}

-- A screen with no history or wrapping, pastes in brackets, and keys by the kitty protocol.
local SET_UP = "\27[?1049h\27[?7l\27[?2004h\27[>1u"
local PASTE_START = "\27[200~"
local PASTE_END = "\27[201~"

---@class pivi.Keyboard
---@field buf integer
---@field package channel integer
---@field private held? {only_enter?: boolean, cancel: fun()}
---@field private pasting? boolean during a paste: whether it passes
local Keyboard = {}
Keyboard.__index = Keyboard

---@param on_input fun(bytes: string)
---@return pivi.Keyboard
function M.new(on_input)
  local self = setmetatable({ buf = vim.api.nvim_create_buf(false, true) }, Keyboard)
  self.channel = vim.api.nvim_open_term(self.buf, {
    on_input = function(_, _, _, bytes)
      if self:lets_through(bytes) then
        on_input(bytes)
      end
    end,
  })
  vim.api.nvim_chan_send(self.channel, SET_UP)
  return self
end

---@package
---@param bytes string
---@return boolean
function Keyboard:lets_through(bytes)
  local held = self.held
  local passes = self.pasting
  if passes == nil then
    passes = not held or held.only_enter == true and bytes ~= "\r"
  end
  -- All of a paste shares the fate of its start.
  if bytes == PASTE_START then
    self.pasting = passes
  elseif bytes == PASTE_END then
    self.pasting = nil
  end
  return passes
end

function Keyboard:release()
  if self.held then
    self.held.cancel()
    self.held = nil
  end
end

---Drops keys until the user has paused, since they may be meant for what was there before.
---@param only_enter? boolean
function Keyboard:hold(only_enter)
  self:release()
  local cancel = attention.after_pause(attention.BOUNCE_MS, function()
    self.held = nil
  end)
  self.held = { only_enter = only_enter, cancel = cancel }
end

---Of more lines than there is room for, it shows the last, or else those around the cursor.
---@param lines string[]
---@param rows integer
function Keyboard:draw(lines, rows)
  local first = math.max(#lines - rows, 0) + 1
  local cursor = "\27[H\27[?25l"
  for number, line in ipairs(lines) do
    local before = sgr.before_cursor(line)
    if before then
      first = math.min(first, number)
      cursor = ("\27[%d;%dH\27[?25h"):format(number - first + 1, vim.api.nvim_strwidth(before) + 1)
      break
    end
  end
  local output = { "\27[0m\27[2J" }
  for row = 1, math.min(rows, #lines) do
    output[#output + 1] = ("\27[%dH%s\27[0m"):format(row, sgr.harmless(lines[first + row - 1]))
  end
  vim.api.nvim_chan_send(self.channel, table.concat(output) .. cursor)
end

return M
