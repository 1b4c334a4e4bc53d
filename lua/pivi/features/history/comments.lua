-- The user's comments on lines of `:Pi changes`, until they are sent as one message. They outlast the page.
local aside = require("pivi.session.draft.aside")
local events = require("pivi.session.events")
local fences = require("pivi.base.fences")

local M = {}

---@class pivi.Comment
---@field key string of its line on the page
---@field place string as the model is told it
---@field code? string the line, with its sign
---@field words string

---@class pivi.Comments
---@field list pivi.Comment[] in the order of writing
---@field package autosave pivi.Autosave
local Comments = {}
Comments.__index = Comments

---@return string # "" if there is none
function Comments:message()
  local blocks = { self.list[1] and "My comments on your changes:" }
  for _, comment in ipairs(self.list) do
    local quote = comment.code and fences.around(comment.code, "diff") .. "\n" or ""
    blocks[#blocks + 1] = ("%s\n%s%s"):format(comment.place, quote, comment.words)
  end
  return table.concat(blocks, "\n\n")
end

---@param key string
---@return pivi.Comment?
---@return integer position that it has, or would get
function Comments:find(key)
  for position, comment in ipairs(self.list) do
    if comment.key == key then
      return comment, position
    end
  end
  return nil, #self.list + 1
end

---@param comment pivi.Comment with no words, it removes the one on its line
function Comments:set(comment)
  local old, position = self:find(comment.key)
  if comment.words:find("%S") then
    self.list[position] = comment
  elseif old then
    table.remove(self.list, position)
  end
  self.autosave:save()
end

function Comments:clear()
  self.list = {}
  self.autosave:save_soon()
end

---@param session pivi.Session
---@return pivi.Comments
local function create(session)
  local self = setmetatable({ list = {} }, Comments)
  self.autosave = aside.autosave(session, function()
    return self:message()
  end)
  return self
end

---@param session pivi.Session
---@return pivi.Comments
function M.of(session)
  return session:slot(create)
end

-- Like any other text that waits for a Pi which goes.
events.on("detached", function(session)
  local comments = M.of(session)
  if comments.list[1] then
    session.draft:give_back({ comments:message() })
    comments:clear()
  end
end)

events.on("discarded", function(session)
  M.of(session).autosave:close()
end)

return M
