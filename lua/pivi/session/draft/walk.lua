-- A walk through earlier prompts, as with <Up> and <Down>. Edits that are made on the way are kept.
local recall = require("pivi.session.draft.recall")

local M = {}

---@class pivi.Walk
---@field private folder string
---@field private texts string[] the draft, then earlier prompts from the newest back
---@field private offered string[] the same before any edit
---@field private position integer
local Walk = {}
Walk.__index = Walk

---@param session pivi.Session
---@return pivi.Walk
function M.begin(session)
  local texts = vim.list_extend({ "" }, recall.for_session(session))
  local walk = { folder = session.workspace.root, texts = texts, offered = vim.list_slice(texts), position = 1 }
  return setmetatable(walk, Walk)
end

---@return boolean # whether an earlier prompt shows in the draft's place
function Walk:is_away()
  return self.position > 1
end

---An earlier prompt that was edited and left joins the history.
---@return string # the draft that was set aside
function Walk:finish()
  for position, kept in ipairs(self.texts) do
    if position > 1 and position ~= self.position and kept ~= self.offered[position] and kept:find("%S") then
      recall.add(self.folder, kept)
    end
  end
  return self.texts[1]
end

---@param step 1|-1
---@param shown string the text that is left
---@return string? # the one to show; nil at either end
function Walk:step(step, shown)
  if not self.texts[self.position + step] then
    return nil
  end
  self.texts[self.position] = shown
  self.position = self.position + step
  return self:is_away() and self.texts[self.position] or self:finish()
end

---@param shown string
---@return string # the draft that was set aside, and each earlier prompt that was edited
function Walk:unsent(shown)
  local texts = {}
  for position, kept in ipairs(self.texts) do
    local written = position == self.position and shown or kept
    texts[#texts + 1] = written ~= self.offered[position] and written ~= "" and written or nil
  end
  return table.concat(texts, "\n\n")
end

return M
