-- The text that the user's buffers had when the model last spoke, to tell which lines the user has changed since.
-- An edit can still match such a line, though it was written without knowing of the change.
local buffers = require("pivi.workspace.buffers")
local patch = require("pivi.workspace.patch")
local text = require("pivi.base.text")

local M = {}

---@class pivi.Baseline
---@field version string
---@field text string
---@field typed table<string, true> lines that the user wrote before an earlier edit of the same reply

---@class pivi.Baselines of one agent
---@field package texts table<integer, pivi.Baseline> by buffer
---@field package saves table<string, {baseline: pivi.Baseline?, typed: table<string, true>}> the user's lines in each
---file's last save. They count once the baseline has gone, with a reload or with its buffer.
---@field package saved_by_user? table<string, true> the files that the user has saved since the model first spoke.
---It may have seen them earlier, as through the shell.

---Those that have had a baseline, and so need to hear of the user's saves.
---@type table<pivi.Baselines, true>
local in_use = setmetatable({}, { __mode = "k" })
local is_pis_save = false

---@return pivi.Baselines
function M.new()
  return { texts = {}, saves = {} }
end

---@param own pivi.Baselines
---@param buf integer
---@return boolean
function M.has_users_save(own, buf)
  return (own.saved_by_user or {})[vim.api.nvim_buf_get_name(buf)] == true
end

---@param save function a save that is Pi's
---@return any, any, any # its results
function M.as_pis_save(save)
  is_pis_save = true
  local ok, first, second, third = xpcall(save, debug.traceback)
  is_pis_save = false
  assert(ok, first)
  return first, second, third
end

---@param own pivi.Baselines
---@param buf integer
---@param typed table<string, true>
local function keep_saved(own, buf, typed)
  own.saves[vim.api.nvim_buf_get_name(buf)] = { baseline = own.texts[buf], typed = typed }
end

---@param own pivi.Baselines
---@param buf integer
---@param typed? table<string, true>
function M.take(own, buf, typed)
  in_use[own] = true
  local texts = own.texts
  local version = buffers.version(buf)
  if texts[buf] and texts[buf].version == version then
    texts[buf].typed = typed or {}
  elseif buffers.size(buf) <= buffers.MAX_BYTES then
    texts[buf] = { version = version, text = buffers.text(buf), typed = typed or {} }
  else
    texts[buf] = nil
  end
  if typed then
    keep_saved(own, buf, typed)
  end
end

---@param buf integer just written
function M.note_save(buf)
  for own in pairs(in_use) do
    if own.saved_by_user and not is_pis_save then
      own.saved_by_user[vim.api.nvim_buf_get_name(buf)] = true
    end
    if own.texts[buf] and buffers.size(buf) <= buffers.MAX_BYTES then
      local _, typed = M.collision(own, buf, buffers.text(buf), {})
      keep_saved(own, buf, typed)
    end
  end
end

---For a buffer that the user goes to after the model has spoken.
---@param buf integer
function M.take_missing(buf)
  for own in pairs(buffers.holds_file(buf) and in_use or {}) do
    if not own.texts[buf] then
      M.take(own, buf)
    end
  end
end

---What a buffer gets from its file is not the user's typing.
---@param buf integer
function M.forget(buf)
  for own in pairs(in_use) do
    own.texts[buf] = nil
  end
end

---Notes the buffers that the user is likely to type in: those in a window, and those with unsaved text.
---@param own pivi.Baselines
function M.take_all(own)
  local earlier = own.texts
  in_use[own] = true
  own.texts = {}
  own.saves = {}
  own.saved_by_user = own.saved_by_user or {}
  for _, buf in ipairs(buffers.all()) do
    if vim.bo[buf].modified or #vim.fn.win_findbuf(buf) > 0 then
      own.texts[buf] = earlier[buf]
      M.take(own, buf)
    end
  end
end

---Saved or not makes no difference: an autosave does not show the model anything.
---@param own pivi.Baselines
---@param buf integer
---@param current string its text
---@param hunks pivi.Hunk[] of an edit to that text
---@return string? problem if the edit would change a line that the user has written since
---@return table<string, true> typed for `take`, after the edit
function M.collision(own, buf, current, hunks)
  local baseline = own.texts[buf]
  local saved = own.saves[vim.api.nvim_buf_get_name(buf)]
  if saved and not (baseline and baseline == saved.baseline) then
    baseline = baseline or { version = "", text = current, typed = {} }
    baseline.typed = vim.tbl_extend("force", baseline.typed, saved.typed)
  end
  if not baseline or (baseline.text == current and not next(baseline.typed)) then
    return nil, {}
  end
  local lines = text.lines(current)
  local fresh = {}
  local typed = vim.deepcopy(baseline.typed)
  for _, hunk in ipairs(patch.hunks(baseline.text, current)) do
    for line = hunk[3], hunk[3] + hunk[4] - 1 do
      fresh[line] = true
      typed[lines[line]] = lines[line]:find("%S") and true or nil
    end
  end
  for _, hunk in ipairs(hunks) do
    for line = hunk[1], hunk[1] + hunk[2] - 1 do
      if fresh[line] or baseline.typed[lines[line]] then
        return ("was changed by the user at line %d while you wrote this call"):format(line), typed
      end
    end
  end
  return nil, typed
end

return M
