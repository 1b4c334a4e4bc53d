-- A conversation's buffer, and where each entry stands in it.
local by_buffer = require("pivi.ui.transcript.by_buffer")
local draw = require("pivi.ui.transcript.draw")
local folds = require("pivi.ui.transcript.folds")
local make_room = require("pivi.ui.transcript.make_room")
local paint = require("pivi.ui.transcript.paint")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local scroll = require("pivi.ui.transcript.scroll")
local text = require("pivi.base.text")

local M = {}

-- What a wrapped line is indented past: a list's or a quote's mark, or the margin of a diff.
local HANGING_INDENT = [[^[-+ ] *\d\+ \s*\|^\s*\([-*+>]\|\d\+[.)]\)\s\+]]

---@class pivi.Place what a restart keeps
---@field views table<integer, vim.fn.winsaveview.ret> by window, for those that do not follow the end
---@field opened table<integer, boolean> by an entry's distance from the first

---@class pivi.Transcript
---@field name string
---@field conversation pivi.Conversation
---@field buf? integer nil until it is shown, and after it was wiped out
---@field top integer the entries from `top` to `bottom` are in the buffer
---@field bottom integer
---@field rows table<integer, integer> an entry's first row, less `origin`, so that older history shifts nothing
---@field heights table<integer, integer> 0 for one that came between others and is yet to be drawn
---@field origin integer
---@field changed table<integer, true> drawn entries that must be drawn again
---@field cut? integer drawn entries from here on are gone
---@field streams table<integer, {chunks: string[], drawn: integer}>
---@field long table<integer, table<integer, true>> an entry's lines that are too long to lay out
---@field folded table<integer, pivi.WindowFolds> by window
---@field opened table<integer, boolean> folds as the user left them
---@field painted table<integer, pivi.Painted>
---@field bare table<integer, true> lines that were drawn before they were painted
---@field current? integer the entry under the cursor
---@field place? pivi.Place to go back to when everything is drawn
---@field header pivi.Chunks[] an extension's
---@field thinking_label? string an extension's word for folded thinking
---@field on_view? fun() called whenever one of its windows is drawn
---@field drawing pivi.Job
---@field folding pivi.Job
---@field painting pivi.Job
---@field private on_buffer fun(buf: integer)
local Transcript = {}
Transcript.__index = Transcript

---@param name string
---@param conversation pivi.Conversation
---@param on_buffer fun(buf: integer) called for each buffer that it gets
---@return pivi.Transcript
function M.new(name, conversation, on_buffer)
  local self = setmetatable({ name = name, on_buffer = on_buffer, header = {} }, Transcript)
  self.drawing = scheduler.job(name, "draw", function(spent)
    return self.buf and draw.run(self, spent)
  end)
  self.drawing.throttled = true
  self.folding = scheduler.job(name, "fold", function(spent)
    return self.buf and folds.sweep(self, spent)
  end)
  self.painting = scheduler.job(name, "paint", function()
    for _, win in ipairs(self:windows()) do
      scroll.settle(self, win, scroll.follows(win))
      paint.leftovers(self, win)
    end
  end)
  self:show(conversation)
  return self
end

---@private
function Transcript:forget_drawing()
  self.top = 1
  self.bottom = 0
  self.origin = 0
  self.cut = nil
  self.current = nil
  self.rows = {}
  self.heights = {}
  self.changed = {}
  self.streams = {}
  self.long = {}
  self.folded = {}
  self.painted = {}
  self.bare = {}
end

---Draws another conversation in the same buffer.
---@param conversation pivi.Conversation
---@param place? pivi.Place
function Transcript:show(conversation, place)
  if self.conversation then
    self.conversation.listener = nil
  end
  self.conversation = conversation
  self.place = place
  self.opened = {}
  for distance, open in pairs(place and place.opened or {}) do
    self.opened[conversation.first + distance] = open
  end
  self:forget_drawing()
  conversation.listener = {
    changed = function(index)
      if index >= self.top and index <= self.bottom then
        self.changed[index] = true
      end
      local entry = conversation.entries[index] --[[@as pivi.Call?]]
      local more_to_come = conversation.loading
        or (entry and (entry.chunks or entry.partial or entry.state == "running"))
      if self:is_empty() or not more_to_come then
        self.drawing:request()
      else
        self.drawing:request_paced()
      end
    end,
    spread = function(from, moved)
      make_room.at(self, from, moved)
      self.drawing:request_paced()
    end,
    truncated = function(index)
      self.cut = math.min(self.cut or index, index)
      self.drawing:request()
    end,
  }
  self.drawing:request()
end

---@return pivi.Place
function Transcript:remember_place()
  local place = self.place or { views = {}, opened = {} }
  for _, win in ipairs(self.place and {} or self:windows()) do
    folds.remember(self, win)
    place.views[win] = not scroll.follows(win) and vim.api.nvim_win_call(win, vim.fn.winsaveview) or nil
  end
  for index, open in pairs(self.opened) do
    place.opened[index - self.conversation.first] = open
  end
  return place
end

---@return boolean
function Transcript:is_empty()
  return self.top > self.bottom
end

---@param index integer
---@return integer # counted from 0
function Transcript:row(index)
  return self.rows[index] + self.origin
end

---@param line integer counted from 1
---@return integer? index the entry on this line, or the one above an empty line
---@return integer offset the line within that entry, from 1
function Transcript:locate(line)
  if self:is_empty() then
    return nil, 0
  end
  local rows = self.rows
  local row = line - 1 - self.origin
  local low = self.top
  local high = self.bottom
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if rows[middle] <= row then
      low = middle
    else
      high = middle - 1
    end
  end
  return low, row - rows[low] + 1
end

---@return integer[]
function Transcript:windows()
  return self.buf and vim.fn.win_findbuf(self.buf) or {}
end

---@return table<integer, boolean> # for each entry that a window shows, whether its first line is unfolded
function Transcript:in_view()
  local shown = {}
  for _, win in ipairs((self:is_empty() or self.cut) and {} or self:windows()) do
    vim.api.nvim_win_call(win, function()
      for index = self:locate(vim.fn.line("w0")) or 1, self:locate(vim.fn.line("w$")) or 0 do
        folds.ensure(self, win, index)
        shown[index] = shown[index] or folds.is_open(self, win, index)
      end
    end)
  end
  return shown
end

---For an entry whose look has changed, if only in its colours.
---@param index integer
function Transcript:redraw(index)
  if self.buf and index >= self.top and index <= self.bottom then
    paint.forget(self, index, 1)
    self.changed[index] = true
    self.drawing:request()
    vim.api.nvim__redraw({ buf = self.buf, valid = false, flush = false })
  end
end

---@param lines pivi.Chunks[]
function Transcript:show_header(lines)
  if not vim.deep_equal(lines, self.header) then
    self.header = lines
    if self.buf then
      paint.header(self)
      self.drawing:request()
    end
  end
end

---@param label? string
function Transcript:label_thinking(label)
  label = label and text.one_line(label)
  if label ~= self.thinking_label then
    self.thinking_label = label
    if self.buf then
      vim.api.nvim__redraw({ buf = self.buf, valid = false, flush = false })
    end
  end
end

---@private
---@param index? integer
function Transcript:mark_current(index)
  if index ~= self.current then
    self.current = index
    vim.api.nvim__redraw({ buf = self.buf, valid = false, flush = false })
  end
end

---@private
---@param buf integer
function Transcript:watch(buf)
  local group = vim.api.nvim_create_augroup("pivi.transcript." .. buf, {})
  ---@param events string|string[]
  ---@param callback fun()
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buf, callback = callback })
  end
  on("BufWinEnter", function()
    self.folded[vim.api.nvim_get_current_win()] = nil
    self.drawing:request()
  end)
  on("BufWinLeave", function()
    for win in pairs(self.folded) do
      folds.remember(self, win)
    end
  end)
  on({ "CursorMoved", "WinEnter", "BufEnter" }, function()
    self:mark_current((self:locate(vim.fn.line("."))))
  end)
  on("WinLeave", function()
    self:mark_current(nil)
  end)
  on("BufReadCmd", function()
    self:use(buf)
  end)
  on("BufUnload", function()
    by_buffer[buf] = nil
    self.buf = nil
    self:forget_drawing()
  end)
  on("BufWipeout", function()
    vim.api.nvim_del_augroup_by_id(group)
  end)
end

---Takes over a buffer: a new one, one that `:edit` emptied, or one from before a reload.
---@param buf integer
function Transcript:use(buf)
  self.buf = buf
  by_buffer[buf] = self
  local options = vim.bo[buf]
  options.buftype = "nofile"
  options.bufhidden = "hide"
  options.swapfile = false
  options.modeline = false
  options.undolevels = -1
  options.modifiable = false
  if options.filetype == "" then
    options.tabstop = 4
    options.formatlistpat = HANGING_INDENT
  end
  self:watch(buf)
  paint.enable()
  self.on_buffer(buf)
  self.drawing:request()
end

---@return integer buf made anew if it is gone
function Transcript:buffer()
  if not self.buf then
    self:use(scratch.buffer(self.name))
  end
  return self.buf
end

---Drops the work that is left, and gives up the buffer.
---@return integer? buf
function Transcript:release()
  local buf = self.buf
  self.buf = nil
  self.conversation.listener = nil
  if buf then
    by_buffer[buf] = nil
    vim.api.nvim_del_augroup_by_name("pivi.transcript." .. buf)
  end
  return buf
end

return M
