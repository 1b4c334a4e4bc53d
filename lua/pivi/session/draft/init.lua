-- What the user has written for a session and not sent. The text is in a buffer while there is one, and on disk too.
local autosaves = require("pivi.session.draft.autosave")
local entries = require("pivi.session.conversation.entries")
local events = require("pivi.session.events")
local recover = require("pivi.session.draft.recover")
local text = require("pivi.base.text")
local walks = require("pivi.session.draft.walk")

local M = {}

---@class pivi.Draft
---@field autosave pivi.Autosave of this text and of the session's pending messages
---@field private session pivi.Session
---@field private buf? integer
---@field private held string the text while there is no buffer
---@field private read? {tick: integer, text: string} the buffer's, as it was last asked for
---@field private suggested? string the last text that an extension wrote
---@field private reopened? string the last stored prompt that was put here
---@field private walk? pivi.Walk while an earlier prompt shows in its place
local Draft = {}
Draft.__index = Draft

---@param session pivi.Session
---@return pivi.Draft
function M.new(session)
  local autosave = autosaves.new(session.label, function()
    return recover.to_save(session, recover.own_text(session), session.outbox:undelivered())
  end)
  return setmetatable({ session = session, held = "", autosave = autosave }, Draft)
end

---@return string
function Draft:text()
  local buf = self.buf
  local read = self.read
  if not buf then
    return self.held
  end
  local tick = vim.api.nvim_buf_get_changedtick(buf)
  if not read or read.tick ~= tick then
    read = { tick = tick, text = table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n") }
    self.read = read
  end
  return read.text
end

---@param draft string
function Draft:set(draft)
  if not self.buf then
    self.held = draft
    return
  end
  local lines = text.lines(draft)
  vim.api.nvim_buf_set_lines(self.buf, 0, -1, true, lines)
  for _, win in ipairs(vim.fn.win_findbuf(self.buf)) do
    vim.api.nvim_win_set_cursor(win, { #lines, #lines[#lines] })
  end
  events.emit("draft", self.session)
end

---Puts messages that were not delivered in front of the draft.
---@param texts string[]
---@return nil
function Draft:give_back(texts)
  local returned = table.concat(texts, "\n\n")
  local draft = self:text()
  if returned == "" then
    return
  elseif draft == "" or not self.buf then
    return self:set(draft == "" and returned or returned .. "\n\n" .. draft)
  end
  vim.api.nvim_buf_set_lines(self.buf, 0, 0, true, text.lines(returned .. "\n"))
  events.emit("draft", self.session)
end

---Takes an extension's text. It goes below a draft of the user's own, and the cursor then stays.
---@param suggestion string
function Draft:suggest(suggestion)
  local draft = self:text()
  if draft == "" or draft == self.suggested then
    self.suggested = suggestion
    self:set(suggestion)
  elseif suggestion ~= "" and self.buf then
    vim.api.nvim_buf_set_lines(self.buf, -1, -1, true, text.lines("\n" .. suggestion))
    events.emit("draft", self.session)
  elseif suggestion ~= "" then
    self:set(draft .. "\n\n" .. suggestion)
  end
end

---Puts an extension's text at the cursor, as a paste would.
---@param pasted string
---@return nil
function Draft:insert(pasted)
  local win = self.buf and vim.fn.win_findbuf(self.buf)[1]
  if not win then
    return self:set(self:text() .. pasted)
  end
  local lines = text.lines(pasted)
  local row, column = unpack(vim.api.nvim_win_get_cursor(win))
  local line = vim.fn.getbufoneline(self.buf, row)
  if column < #line and not (win == vim.api.nvim_get_current_win() and vim.fn.mode() == "i") then
    -- Outside Insert mode the cursor is on a character, and text goes after that.
    column = column + vim.str_utf_end(line, column + 1) + 1
  end
  vim.api.nvim_buf_set_text(self.buf, row - 1, column, row - 1, column, lines)
  vim.api.nvim_win_set_cursor(win, { row + #lines - 1, #lines[#lines] + (lines[2] and 0 or column) })
  events.emit("draft", self.session)
end

---Puts a stored prompt in front of the text. The one before it goes if it is unchanged, since the tree still has it.
---@param content? any of a user's message; none only takes the one before away
function Draft:reopen(content)
  if self:text() == self.reopened then
    self:set("")
  end
  self.reopened = nil
  if content then
    local prompt = { content = content, text = entries.authored(content) }
    events.emit("reopening", self.session, prompt)
    self.reopened = prompt.text
    self:give_back({ prompt.text })
  end
end

---Shows an earlier or a later prompt.
---@param step 1|-1 1 goes back in time
function Draft:recall(step)
  local walk = self.walk or walks.begin(self.session)
  local shown = walk:step(step, self:text())
  self.walk = walk:is_away() and walk or nil
  if shown then
    self:set(shown)
  end
end

---@return string # the text; during a walk, the one that was set aside and each earlier prompt that was edited
function Draft:unsent()
  return self.walk and self.walk:unsent(self:text()) or self:text()
end

---Ends a walk, and leaves what is shown as it is.
---@return string # the text that the walk had set aside
function Draft:end_walk()
  local walk = self.walk
  self.walk = nil
  return walk and walk:finish() or ""
end

---For a text that is being sent: what a walk had set aside takes its place.
function Draft:mark_sent()
  self:set(self:end_walk())
end

---Moves the text into a buffer, in front of what that holds.
---@param buf integer
function Draft:use_buffer(buf)
  local held = self.held
  self.buf = buf
  self.read = nil
  self.held = ""
  self:give_back({ held })
  self.autosave:follow(buf)
end

---@param keep_text boolean false if the buffer goes elsewhere with its text
function Draft:leave_buffer(keep_text)
  self.held = keep_text and self:text() or ""
  self.buf = nil
end

return M
