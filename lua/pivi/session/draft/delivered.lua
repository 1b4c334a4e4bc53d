-- Pi may have stored a pending message after its editor had ended, or just before that could hear of it.
local entries = require("pivi.session.conversation.entries")
local files = require("pivi.session.stored.file")

local M = {}

---@class pivi.Heard how much of a session's file an editor knew
---@field size integer of the file, at a moment when nothing was pending
---@field messages integer of the user's, that it has seen since

---@param unsent pivi.Unsent
---@param pause fun()
---@return string[] # the user's messages that its editor never saw in the conversation
local function unheard(unsent, pause)
  local texts = {}
  files.each_added(unsent.file, unsent.heard.size, function(stored)
    local message = stored.type == "message" and type(stored.message) == "table" and stored.message or {}
    texts[#texts + 1] = message.role == "user" and entries.authored(entries.typed_content(message)) or nil
    pause()
  end)
  return vim.list_slice(texts, 1, math.max(#texts - unsent.heard.messages, 0))
end

---@param unsent pivi.Unsent
---@param pause fun()
---@return string[] # its pending messages that the session's file lacks
function M.missing(unsent, pause)
  local pending = vim.list_slice(unsent.pending)
  for _, stored in ipairs(pending[1] and unsent.file and unsent.heard and unheard(unsent, pause) or {}) do
    local position = vim.iter(ipairs(pending)):find(function(_, text)
      return text == stored
    end)
    if position then
      table.remove(pending, position)
    end
  end
  return pending
end

return M
