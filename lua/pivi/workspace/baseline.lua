-- The text that the user's buffers had when the model last spoke, to tell which lines the user has changed since.
-- An edit can still match such a line, though it was written without knowing of the change.
local buffers = require("pivi.workspace.buffers")
local patch = require("pivi.workspace.patch")

local M = {}

local MAX_BYTES = 1024 * 1024

---@type table<pivi.Session, table<integer, {version: string, text: string}>>
local baselines = setmetatable({}, { __mode = "k" })

---@param session pivi.Session
---@param buf integer
function M.take(session, buf)
  baselines[session] = baselines[session] or {}
  local texts, version = baselines[session], buffers.version(buf)
  if not texts[buf] or texts[buf].version ~= version then
    texts[buf] = buffers.size(buf) <= MAX_BYTES and { version = version, text = buffers.text(buf) } or nil
  end
end

---Notes the buffers that the user is likely to type in: those in a window, and those with unsaved text.
---@param session pivi.Session
function M.take_all(session)
  local earlier = baselines[session] or {}
  baselines[session] = {}
  for _, buf in ipairs(buffers.all()) do
    if vim.bo[buf].modified or #vim.fn.win_findbuf(buf) > 0 then
      baselines[session][buf] = earlier[buf]
      M.take(session, buf)
    end
  end
end

---@param session pivi.Session
---@param buf integer
---@param current string its text
---@param hunks pivi.Hunk[] of an edit to that text
---@return integer? line one that the user has written since, and that the edit would change
function M.collision(session, buf, current, hunks)
  local baseline = (baselines[session] or {})[buf]
  local typed = {}
  for _, hunk in ipairs(baseline and baseline.text ~= current and patch.hunks(baseline.text, current) or {}) do
    for line = hunk[3], hunk[3] + hunk[4] - 1 do
      typed[line] = true
    end
  end
  for _, hunk in ipairs(next(typed) and hunks or {}) do
    for line = hunk[1], hunk[1] + hunk[2] - 1 do
      if typed[line] then
        return line
      end
    end
  end
end

return M
