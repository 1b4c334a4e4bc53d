-- A floating window with all of a question's text, since pickers cut their titles.
local keys = require("pivi.ui.keys")
local scratch = require("pivi.base.scratch")
local text = require("pivi.base.text")

local M = {}

local BORDER = 2

local ANSWER = { name = "answer", keys = { ["<CR>"] = "n" }, description = "Read on; at the end, answer" }
local LATER = { name = "close", keys = { q = "n", ["<Esc>"] = "n" }, description = "Let the question wait" }
local LIST = { name = "keys", keys = { ["g?"] = "n" }, description = "List these keys" }

---@class pivi.QuestionWindow
---@field buf integer
---@field win integer
local Window = {}
Window.__index = Window

---@return integer # the rows that a floating window can have
function M.screen_rows()
  return vim.o.lines - vim.o.cmdheight
end

---Opens it at the top of the editor. The cursor stays where it is.
---@param wording pivi.Wording
---@return pivi.QuestionWindow
function M.open(wording)
  local buf = scratch.buffer("question")
  local width = math.max(vim.o.columns - BORDER, 1)
  vim.bo[buf].undolevels = -1
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, wording.lines)
  vim.bo[buf].bufhidden = "wipe"
  vim.bo[buf].modifiable = false
  vim.bo[buf].modeline = false
  local win = vim.api.nvim_open_win(buf, false, {
    relative = "editor",
    row = 0,
    col = 0,
    width = width,
    height = 1,
    style = "minimal",
    border = "rounded",
    title = (" %s "):format(text.fit(wording.asker, width - 2)),
    -- Above the backdrop with which a picker dims the editor.
    zindex = 51,
  })
  scratch.set_window_options(win, {
    wrap = true,
    linebreak = false,
    smoothscroll = true,
    foldenable = false,
    conceallevel = 0,
    winbar = "",
    winhighlight = "NormalFloat:Normal,FloatBorder:PiviPending,FloatTitle:PiviPending,FloatFooter:PiviKey",
  })
  local self = setmetatable({ buf = buf, win = win }, Window)
  vim.api.nvim_win_set_height(win, math.max(math.min(self:rows(), M.screen_rows()) - BORDER, 1))
  return self
end

---@return boolean
function Window:is_open()
  return vim.api.nvim_win_is_valid(self.win) and vim.api.nvim_win_get_buf(self.win) == self.buf
end

---@return integer # that all of the text takes, with the border
function Window:rows()
  return vim.api.nvim_win_text_height(self.win, {}).all + BORDER
end

---Moves it clear of a picker.
---@param first integer the picker's first row, from 0
---@param stop integer the row below its last
---@return boolean fits
function Window:avoid(first, stop)
  local rows = self:rows()
  local row = rows <= first and 0 or stop + rows <= M.screen_rows() and stop
  if row then
    vim.api.nvim_win_set_config(self.win, { relative = "editor", row = row, col = 0, footer = "" })
  end
  return row ~= false
end

---@return boolean
function Window:shows_end()
  local last = vim.api.nvim_buf_line_count(self.buf)
  return vim.fn.screenpos(self.win, last, math.max(#vim.fn.getbufoneline(self.buf, last), 1)).row > 0
end

---Takes the cursor, so that no key goes to a file.
---@param later fun()
function Window:enter(later)
  if vim.api.nvim_get_current_win() ~= self.win then
    vim.cmd.stopinsert()
    vim.api.nvim_set_current_win(self.win)
    keys.map(self.buf, LATER, later)
  end
end

---Lets the user read a text that has no room beside the picker.
---@param answer fun()
function Window:offer_reading(answer)
  local hint = self:rows() > M.screen_rows() and "<CR> reads on, and at the end answers" or "<CR> answers"
  local footer = (" %s · %s · q lets it wait "):format(
    text.count(vim.api.nvim_buf_line_count(self.buf), "line"),
    hint
  )
  vim.api.nvim_win_set_config(self.win, { relative = "editor", row = 0, col = 0, footer = footer })
  keys.map(self.buf, ANSWER, function()
    if self:shows_end() then
      answer()
    else
      vim.cmd.normal({ vim.keycode("<C-d>"), bang = true })
    end
  end)
  keys.map(self.buf, LIST, function()
    keys.show("question", { ANSWER, LATER, LIST }, 9)
  end)
  scratch.set_up_window(self.win, "pivi-question", {})
end

function Window:close()
  scratch.delete(self.buf)
end

return M
