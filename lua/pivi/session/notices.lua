-- Messages that the user did not cause. One that is too long for the message line goes to the transcript as well.
local entries = require("pivi.session.conversation.entries")
local notify = require("pivi.base.notify")
local question_text = require("pivi.session.question_text")
local text = require("pivi.base.text")

local M = {}

---@type (fun(session: pivi.Session): boolean)?
local in_view

---@param given fun(session: pivi.Session): boolean
function M.set_in_view(given)
  in_view = given
end

---@class pivi.Notices
---@field private session pivi.Session
---@field private recent {level: string, message: string, live: pivi.Live}[] in the transcript, since the last request
local Notices = {}
Notices.__index = Notices

---@param session pivi.Session
---@return pivi.Notices
function M.new(session)
  return setmetatable({ session = session, recent = {} }, Notices)
end

---@return boolean
function Notices:is_out_of_view()
  return in_view ~= nil and not in_view(self.session)
end

---@param message string
---@return string # with the session's name, if the user might take it for another's
function Notices:named(message)
  if not self:is_out_of_view() then
    return message
  end
  local name = question_text.asker(self.session)
  local crowds_out = vim.api.nvim_strwidth(name) > vim.o.columns / 3
  return crowds_out and ("%s, in %s"):format(message, name) or ("%s: %s"):format(name, message)
end

---@param level any "error", "warning", or else information
---@param message string
function Notices:add(level, message)
  message = text.plain(message)
  if not notify.brief(level, self:named(message)) then
    local live = self.session.live
    level = level == "error" and "error" or "warning"
    live.conversation:append(entries.notice(level, message))
    table.insert(self.recent, { level = level, message = message, live = live })
  end
end

---@return fun(message: string)
function Notices:warner()
  return function(message)
    self:add("warning", message)
  end
end

---Brings the recent ones along, if the history has been loaded anew since.
function Notices:carry_over()
  local live = self.session.live
  for _, notice in ipairs(self.recent) do
    if notice.live ~= live then
      notice.live = live
      live.conversation:append(entries.notice(notice.level, notice.message))
    end
  end
end

---For when the user asks for something new.
function Notices:forget()
  self.recent = {}
end

return M
