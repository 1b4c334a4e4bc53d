-- A real transcript in a window of its own, and what that window shows.
local scheduler = require("pivi.base.scheduler")
local spec = require("support.spec")

local M = {}

local Shown = {}
Shown.__index = Shown

---The window has `width` cells for text, and replaces that of the last call.
function M.open(width, height)
  if M.last then
    vim.api.nvim_buf_delete(M.last.transcript:release(), { force = true })
  end
  vim.o.winwidth = 1
  vim.o.columns, vim.o.lines = 130, (height or 80) + 2
  local self = setmetatable({ conversation = require("pivi.session.conversation").new() }, Shown)
  self.live = require("pivi.session.conversation.live").new(self.conversation)
  self.transcript = require("pivi.ui.transcript").new("spec", self.conversation, function() end)
  local place = { split = "left", win = -1, width = width + 3 }
  vim.api.nvim_open_win(self.transcript:buffer(), true, place)
  require("pivi.base.scratch").set_window_options(0, require("pivi.ui.transcript.gutter").window_options)
  vim.wo.linebreak = true
  M.last = self
  return self
end

function M.answer(words, width, height)
  local self = M.open(width or 60, height)
  self.conversation:append({ kind = "answer", text = words })
  self:settle()
  return self
end

function Shown:settle()
  repeat
    spec.wait_until(function()
      return not scheduler.busy()
    end)
    -- In the panel, a window that has scrolled or changed its size is painted too.
    require("pivi.ui.transcript.scroll").settle(self.transcript, vim.api.nvim_get_current_win(), false)
    vim.cmd.redraw()
  until not scheduler.busy()
end

function Shown:press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "nx", false)
  self:settle()
end

---Without the gutter, and without white space at the end of a row or of the window.
function Shown.rows()
  local top = vim.fn.win_screenpos(0)[1]
  local rows = {}
  for row = 1, math.min(vim.fn.winheight(0), vim.api.nvim_win_text_height(0, {}).all) do
    local cells = {}
    for column = 4, vim.fn.winwidth(0) do
      cells[#cells + 1] = vim.fn.screenstring(top + row - 1, column)
    end
    rows[row] = table.concat(cells):gsub(" +$", "")
  end
  while rows[#rows] == "" do
    rows[#rows] = nil
  end
  return rows
end

function Shown:text()
  return table.concat(self:rows(), "\n")
end

return M
