-- The buffer in which the user writes, with pending messages and widgets around the draft.
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local text = require("pivi.base.text")

local M = {}

M.HEIGHT = 3
local MIN_TRANSCRIPT_ROWS = 3
local MAX_PENDING_LINES = 5
-- A longer draft shows no mentions: they are looked for at each key.
local MAX_MARKED_BYTES = 32 * 1024
local PLACEHOLDER = "Ask Pi…  <C-s> sends, / commands, @ files, g? keys"

local namespace = vim.api.nvim_create_namespace("pivi.prompt")

---@alias pivi.Chunks [string, string?][] a virtual line

---@class pivi.PromptHooks
---@field on_buffer fun(buf: integer) called for each buffer that it gets
---@field mark_mentions fun(buf: integer, lines: string[])

---@class pivi.Prompt
---@field buf? integer nil until it is shown, and after it was wiped out
---@field private marked? boolean it may have mentions
---@field private name string
---@field private draft pivi.Draft
---@field private above [string, string][][] virtual lines for the pending messages
---@field package widgets {above: pivi.Chunks[], below: pivi.Chunks[]}
---@field package reserved integer the rows of a component that lies over it
---@field private height integer what the window was last fitted to
---@field private hooks pivi.PromptHooks
---@field package fitting pivi.Job
local Prompt = {}
Prompt.__index = Prompt

---@param name string
---@param draft pivi.Draft
---@param hooks pivi.PromptHooks
---@return pivi.Prompt
function M.new(name, draft, hooks)
  local self = setmetatable({ name = name, draft = draft, hooks = hooks, above = {}, height = M.HEIGHT }, Prompt)
  self.widgets = { above = {}, below = {} }
  self.reserved = 0
  self.fitting = scheduler.job(name, "fit the prompt", function()
    self:decorate()
  end)
  return self
end

---@param above pivi.Chunks[]
---@param below pivi.Chunks[]
function Prompt:show_widgets(above, below)
  local widgets = { above = above, below = below }
  if not vim.deep_equal(widgets, self.widgets) then
    self.widgets = widgets
    self:decorate()
  end
end

---Grows the window, so that a component over it hides nothing of the transcript's end.
---@param rows integer
function Prompt:reserve(rows)
  if rows ~= self.reserved then
    self.reserved = rows
    self:decorate()
  end
end

---@param lines pivi.Chunks[]
---@return pivi.Chunks[] # as many as leave room for the rest of the editor
local function widget_lines(lines)
  local most = math.max(math.floor(vim.o.lines / 4), 1)
  local kept = vim.list_slice(lines, 1, most)
  if #lines > most then
    kept[most] = { { ("and %d more lines"):format(#lines - most + 1), "PiviWidget" } }
  end
  return kept
end

---@param pending {label: string, text: string}[]
function Prompt:show_pending(pending)
  local above = {}
  for _, message in ipairs(vim.list_slice(pending, 1, MAX_PENDING_LINES)) do
    above[#above + 1] = { { message.label .. ": ", "PiviPending" }, { text.one_line(message.text), "PiviDim" } }
  end
  if #pending > MAX_PENDING_LINES then
    above[#above] = { { ("and %d more; see :Pi queue"):format(#pending - MAX_PENDING_LINES + 1), "PiviDim" } }
  end
  if not vim.deep_equal(above, self.above) then
    self.above = above
    self:decorate()
  end
end

---Grows the window with its text. A height that the user chose stays until the text needs another.
---@private
---@param win integer
---@param above integer virtual lines
---@param widgets integer the lines that widgets take, on both sides
function Prompt:fit(win, above, widgets)
  local most = math.max(math.floor(vim.o.lines / 3), M.HEIGHT + widgets)
  local needed = vim.api.nvim_buf_line_count(self.buf) > most and math.huge or vim.api.nvim_win_text_height(win, {}).all
  local height = math.min(math.max(needed, M.HEIGHT), most)
  vim.api.nvim_win_call(win, function()
    local room = vim.fn.winheight(win) + vim.fn.winheight(vim.fn.winnr("k")) - MIN_TRANSCRIPT_ROWS
    height = math.max(height, math.min(self.reserved, room))
    if height ~= self.height and vim.fn.winnr("k") ~= vim.fn.winnr() then
      vim.api.nvim_win_set_height(win, height + (vim.wo[win].winbar == "" and 0 or 1))
    end
    if needed <= vim.fn.winheight(win) then
      vim.fn.winrestview({ topline = 1, topfill = above, skipcol = 0 })
    end
  end)
  self.height = height
end

---@private
---@param bytes integer of the draft
function Prompt:mark_mentions(bytes)
  local draft = bytes <= MAX_MARKED_BYTES and self.draft:text() or ""
  self.marked = self.marked or draft:find("@", 1, true) ~= nil or draft:find("/[^/]*%.") ~= nil
  if self.marked then
    self.hooks.mark_mentions(self.buf, text.lines(draft))
  end
end

function Prompt:decorate()
  local buf = self.buf
  if not buf then
    return
  end
  local bytes = vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf))
  local empty = bytes <= 1
  self:mark_mentions(bytes)
  local above = widget_lines(self.widgets.above)
  local below = widget_lines(self.widgets.below)
  local widgets = #above + #below
  vim.list_extend(above, self.above)
  vim.api.nvim_buf_set_extmark(buf, namespace, vim.api.nvim_buf_line_count(buf) - 1, 0, { id = 2, virt_lines = below })
  vim.api.nvim_buf_set_extmark(buf, namespace, 0, 0, {
    id = 1,
    right_gravity = false,
    virt_lines = above,
    virt_lines_above = true,
    virt_text = empty and { { PLACEHOLDER, "PiviDim" } } or nil,
    virt_text_pos = "overlay",
  })
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    self:fit(win, #above, widgets)
  end
end

---Takes over a buffer: a new one, one that `:edit` emptied, or one from before a reload.
---@param buf integer
function Prompt:use(buf)
  local group = vim.api.nvim_create_augroup("pivi.prompt." .. buf, {})
  ---@param events string|string[]
  ---@param callback fun()
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buf, callback = callback })
  end
  self.buf = buf
  vim.bo[buf].buftype = "nofile"
  vim.bo[buf].bufhidden = "hide"
  vim.bo[buf].swapfile = false
  on({ "TextChanged", "TextChangedI", "TextChangedP" }, function()
    self:decorate()
  end)
  on("BufWinEnter", function()
    self.height = M.HEIGHT
    self.fitting:request()
  end)
  on("BufReadCmd", function()
    self:use(buf)
  end)
  on("BufUnload", function()
    self.draft:leave_buffer(true)
    self.buf = nil
  end)
  on("BufWipeout", function()
    vim.api.nvim_del_augroup_by_id(group)
  end)
  self.draft:use_buffer(buf)
  self.hooks.on_buffer(buf)
  self.fitting:request()
end

---@return integer buf made anew, with the draft, if it is gone
function Prompt:buffer()
  if not self.buf then
    self:use(scratch.buffer(self.name))
  end
  return self.buf
end

---@return integer? buf
function Prompt:release()
  local buf = self.buf
  self.buf = nil
  if buf then
    self.draft:leave_buffer(false)
    vim.api.nvim_del_augroup_by_name("pivi.prompt." .. buf)
  end
  return buf
end

return M
