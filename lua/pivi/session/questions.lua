-- The questions of every session that have no answer yet. features/extension_ui puts them to the user.
local question_text = require("pivi.session.question_text")

local M = {}

---@class pivi.Question
---@field session pivi.Session
---@field request table as Pi sends it

---@type pivi.Question[] oldest first
local open = {}

---@param question pivi.Question
function M.add(question)
  open[#open + 1] = question
end

---@param question pivi.Question
---@return boolean # whether it was still open
function M.remove(question)
  local count = #open
  open = vim.tbl_filter(function(other)
    return other ~= question
  end, open)
  return #open < count
end

---@return pivi.Question[] # a copy, oldest first
function M.all()
  return vim.list_slice(open)
end

---@return integer
function M.count()
  return #open
end

---@param session pivi.Session
---@return pivi.Question?
function M.first_of(session)
  for _, question in ipairs(open) do
    if question.session == session then
      return question
    end
  end
end

---@param session pivi.Session
---@return boolean
function M.any_of(session)
  return M.first_of(session) ~= nil
end

---@return string? # the oldest of them, with its session, in one line
function M.oldest()
  return open[1] and ("%s: %s"):format(question_text.asker(open[1].session), question_text.summary(open[1].request))
end

return M
