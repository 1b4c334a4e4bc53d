-- Earlier prompts, to step through in the prompt buffer.
local prompts = require("pivi.session.draft.prompts")
local scheduler = require("pivi.base.scheduler")

local M = {}

local MAX_PROMPTS = prompts.MAX_PROMPTS

---@type string[] oldest first, from every session
local sent = {}

---@type [string, string][] each with its folder
local unwritten = {}

local function write()
  while unwritten[1] do
    prompts.add(unpack(table.remove(unwritten, 1)))
  end
end

local writing = scheduler.job("editor", "store the prompts", write)
vim.api.nvim_create_autocmd("VimLeavePre", { group = vim.api.nvim_create_augroup("pivi.recall", {}), callback = write })

---@param prompt string
local function remember(prompt)
  if sent[#sent] ~= prompt then
    sent[#sent + 1] = prompt
  end
  if #sent > MAX_PROMPTS then
    table.remove(sent, 1)
  end
end

---@param folder string the project's
---@param prompt string
function M.add(folder, prompt)
  prompts.add(folder, prompt)
  remember(prompt)
end

---For a prompt that a session keeps too, so that no key has to wait for the disk.
---@param folder string the project's
---@param prompt string
function M.add_sent(folder, prompt)
  unwritten[#unwritten + 1] = { folder, prompt }
  writing:request()
  remember(prompt)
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
---@return string[] # each once, from the newest back: this editor's, the folder's stored ones, then the conversation's
function M.for_session(session)
  local conversation = session.live.conversation
  local texts = {}
  local seen = {}
  ---@param prompt string
  local function offer(prompt)
    texts[#texts + 1] = not seen[prompt] and prompt or nil
    seen[prompt] = true
  end
  vim.iter(sent):rev():each(offer)
  vim.iter(prompts.all(session.workspace.root, session.notices:warner())):each(offer)
  conversation:find(conversation.last, -1, function(entry)
    if entry.kind == "user" then
      offer(entry.text)
    end
    return #texts >= 3 * MAX_PROMPTS
  end)
  return texts
end

return M
