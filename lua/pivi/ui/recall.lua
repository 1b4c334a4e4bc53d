-- Earlier prompts, to step through in the prompt buffer.
local M = {}

local MAX_PROMPTS = 200

---@type string[] oldest first, from every session
local sent = {}

---@class pivi.Walk
---@field texts string[] the draft, then earlier prompts from the newest back; edits to them are kept
---@field position integer

---@type table<pivi.Prompt, pivi.Walk>
local walks = setmetatable({}, { __mode = "k" })

---@param prompt string
function M.add(prompt)
  if sent[#sent] ~= prompt then
    sent[#sent + 1] = prompt
  end
  if #sent > MAX_PROMPTS then
    table.remove(sent, 1)
  end
end

---@return string[]
function M.all()
  return sent
end

---@param session pivi.Session
---@return pivi.Walk
local function begin(session)
  local texts, seen, conversation = { "" }, {}, session.live.conversation
  ---@param prompt string
  local function offer(prompt)
    texts[#texts + 1], seen[prompt] = not seen[prompt] and prompt or nil, true
  end
  vim.iter(sent):rev():each(offer)
  conversation:find(conversation.last, -1, function(entry)
    if entry.kind == "user" then
      offer(entry.text)
    end
    return #texts > 2 * MAX_PROMPTS
  end)
  return { texts = texts, position = 1 }
end

---@param session pivi.Session
---@param step 1|-1 1 goes back in time
function M.step(session, step)
  local prompt = session.prompt
  local walk = walks[prompt] and walks[prompt].position > 1 and walks[prompt] or begin(session)
  walks[prompt] = walk
  if walk.texts[walk.position + step] then
    walk.texts[walk.position] = prompt:text()
    walk.position = walk.position + step
    prompt:set(walk.texts[walk.position])
  end
end

---Ends a walk, as its text is sent.
---@param prompt pivi.Prompt
---@return string # the draft that it set aside
function M.finish(prompt)
  local walk = walks[prompt]
  walks[prompt] = nil
  return walk and walk.position > 1 and walk.texts[1] or ""
end

return M
