-- Reads and edits a list of Pi's command-line arguments.
local M = {}

-- Pi's flags that take the next word as their value, whatever it looks like.
local VALUED = {}
for flag in
  ([[--agent-dir --api-key --append-system-prompt --exclude-tools -xt --export --extension -e --fork --mode --model
  --models --name -n --prompt-template --provider --session --session-dir --session-id --skill --system-prompt --theme
  --thinking --tools -t --tui-mode --use-theme]]):gmatch("%S+")
do
  VALUED[flag] = true
end

---@param arguments string[]
---@return fun(): string?, string? # each flag or word, with its value
local function each(arguments)
  local position = 1
  return function()
    -- What follows `--` is a first prompt, which RPC mode ignores. pivi's own flags would be taken for more of it.
    local word = arguments[position] ~= "--" and arguments[position] or nil
    local value = VALUED[word] and arguments[position + 1] or nil
    position = position + (value and 2 or 1)
    return word, value
  end
end

---@param arguments string[]
---@param flags string[] spellings of one flag
---@return string|true|nil # its last value, or true if it takes none
function M.value(arguments, flags)
  local found
  for word, value in each(arguments) do
    if vim.list_contains(flags, word) then
      found = value or true
    end
  end
  return found
end

---@param arguments string[]
---@param flags string[]
---@return string[]
function M.without(arguments, flags)
  local kept = {}
  for word, value in each(arguments) do
    if not vim.list_contains(flags, word) then
      vim.list_extend(kept, { word, value })
    end
  end
  return kept
end

return M
