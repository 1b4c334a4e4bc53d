-- Notes when each error came, which Neovim's message history does not say.
local M = {}

---@type table<string, number>
local times = {}
local last_look = 0

---@return number microseconds
local function now()
  local seconds, microseconds = vim.uv.gettimeofday()
  return seconds * 1e6 + microseconds
end

---An error gets the time of the look before it, so that it never seems to follow the next step's keys.
local function look()
  times[vim.v.errmsg] = times[vim.v.errmsg] or last_look
  last_look = now()
end

---@param text string an error that is being shown
function M.note(text)
  times[text] = times[text] or now()
end

---@return table<string, number> # by the error's text, in microseconds since 1970
function M.all()
  look()
  return times
end

function M.watch()
  vim.on_key(look)
  for _, handle in ipairs({ assert(vim.uv.new_prepare()), assert(vim.uv.new_check()) }) do
    handle:start(look)
    handle:unref()
  end
end

return M
