-- What was said in a session, as labels, previews and the search take it: the user's own words, and the answers.
local entries = require("pivi.session.conversation.entries")
local text = require("pivi.base.text")

local M = {}

---@class pivi.Said
---@field by "user"|"model"
---@field text string

---@param content any of a user's message, or its text
---@return string # its start, in one line
function M.label(content)
  return text.one_line(entries.authored(content))
end

---@param stored table an entry of a session's file
---@return pivi.Said? # nil for thinking, calls, their results and bookkeeping
function M.of(stored)
  local message = stored.type == "message" and type(stored.message) == "table" and stored.message or {}
  if message.role == "user" then
    return { by = "user", text = entries.authored(entries.typed_content(message)) }
  end
  local answers = {}
  for _, entry in ipairs(message.role == "assistant" and entries.from_message(message) or {}) do
    answers[#answers + 1] = entry.kind == "answer" and entry.text or nil
  end
  return answers[1] and { by = "model", text = table.concat(answers, "\n") }
end

return M
