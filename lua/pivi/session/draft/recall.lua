-- Earlier prompts, to step through in the prompt buffer.
local prompts = require("pivi.session.draft.prompts")

local M = {}

local MAX_PROMPTS = prompts.MAX_PROMPTS

---@type string[] oldest first, from every session
local sent = {}

---@class pivi.Walk
---@field texts string[] the draft, then earlier prompts from the newest back; edits to them are kept
---@field offered string[] the same before any edit
---@field position integer

---@type table<pivi.Prompt, pivi.Walk>
local walks = setmetatable({}, { __mode = "k" })

---@param prompt string
function M.add(prompt)
  local session = require("pivi.session.registry").live()[1]
  prompts.add(session and session.workspace.root or vim.fn.getcwd(), prompt)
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

---@param list string[] what `all` gave before a reload
function M.adopt(list)
  sent = list
end

---@param session pivi.Session
---@return fun(message: string) # tells its user of a stored text that cannot be read
function M.reporter(session)
  return function(message)
    require("pivi.features.extension_ui").notice(session, "warning", message)
  end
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
  vim.iter(prompts.all(session.workspace.root, M.reporter(session))):each(offer)
  conversation:find(conversation.last, -1, function(entry)
    if entry.kind == "user" then
      offer(entry.text)
    end
    return #texts > 3 * MAX_PROMPTS
  end)
  return { texts = texts, offered = vim.list_slice(texts), position = 1 }
end

---An earlier prompt that was edited and left joins the history.
---@param walk pivi.Walk
local function keep_edits(walk)
  for position, kept in ipairs(walk.texts) do
    if position > 1 and position ~= walk.position and kept ~= walk.offered[position] and kept:find("%S") then
      M.add(kept)
    end
  end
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
    if walk.position == 1 then
      keep_edits(walk)
    end
  end
end

---@param prompt pivi.Prompt
---@return string # its draft; during a walk, the one that was set aside and each earlier prompt that was edited
function M.unsent(prompt)
  local walk, texts = walks[prompt], {}
  if not walk or walk.position == 1 then
    return prompt:text()
  end
  for position, kept in ipairs(walk.texts) do
    local text = position == walk.position and prompt:text() or kept
    texts[#texts + 1] = text ~= walk.offered[position] and text ~= "" and text or nil
  end
  return table.concat(texts, "\n\n")
end

---Ends a walk, as its text is sent.
---@param prompt pivi.Prompt
---@return string # the draft that it set aside
function M.finish(prompt)
  local walk = walks[prompt]
  walks[prompt] = nil
  if not walk or walk.position == 1 then
    return ""
  end
  keep_edits(walk)
  return walk.texts[1]
end

return M
