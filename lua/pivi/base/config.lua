-- The options. Each is read when it is needed, so there is no setup call.
local M = {}

---@class pivi.Option
---@field default any
---@field if_wrong? any what a wrong value counts as, where the default would drop a safeguard
---@field expected string
---@field valid fun(value: any): boolean

---@param value any
---@return boolean
local function is_words(value)
  return type(value) == "table"
    and vim.islist(value)
    and vim.iter(value):all(function(word)
      return type(word) == "string"
    end)
end

---@param value any
---@return boolean
local function is_switch(value)
  return type(value) == "boolean" or value == 0 or value == 1
end

local ASKABLE = { "bash", "nvim_lua" }

---@type table<string, pivi.Option>
M.options = {
  pivi_command = {
    default = "pi",
    expected = "a program's name or a list of strings",
    valid = function(value)
      return (type(value) == "string" and value ~= "") or (is_words(value) and #value > 0)
    end,
  },
  pivi_arguments = { default = {}, expected = "a list of strings", valid = is_words },
  pivi_bridge_timeout = {
    default = 10000,
    expected = "a number of milliseconds",
    valid = function(value)
      return type(value) == "number" and value >= 1 and value < 2 ^ 30
    end,
  },
  pivi_lsp_timeout = {
    default = 2000,
    expected = "a number of milliseconds",
    valid = function(value)
      return type(value) == "number" and value >= 0 and value < 2 ^ 30
    end,
  },
  pivi_start_insert = { default = true, expected = "true or false", valid = is_switch },
  pivi_previews = { default = true, expected = "true or false", valid = is_switch },
  pivi_review = { default = false, if_wrong = true, expected = "true or false", valid = is_switch },
  pivi_ask_before = {
    default = {},
    if_wrong = ASKABLE,
    expected = 'a list of "bash" and "nvim_lua"',
    valid = function(value)
      return is_words(value)
        and vim.iter(value):all(function(name)
          return vim.list_contains(ASKABLE, name)
        end)
    end,
  },
}

---@return string[] # a message for each option that has a wrong value
function M.problems()
  local problems = {}
  for name, option in vim.spairs(M.options) do
    if vim.g[name] ~= nil and not option.valid(vim.g[name]) then
      problems[#problems + 1] = ("vim.g.%s must be %s"):format(name, option.expected)
    end
  end
  return problems
end

---@param name string
---@return any
local function get(name)
  local value = vim.g[name]
  local option = M.options[name]
  if value == nil or not option.valid(value) then
    return vim.deepcopy(value ~= nil and option.if_wrong or option.default)
  end
  return value
end

---@return string[]
function M.command()
  local command = get("pivi_command")
  command = type(command) == "string" and { command } or command
  command[1] = command[1]:gsub("^~/", function()
    return vim.uv.os_homedir() .. "/"
  end)
  return command
end

---@return string[]
function M.arguments()
  return get("pivi_arguments")
end

---@return number milliseconds
function M.bridge_timeout()
  return get("pivi_bridge_timeout")
end

---@return number milliseconds
function M.lsp_timeout()
  return get("pivi_lsp_timeout")
end

---@return boolean
function M.start_insert()
  return vim.list_contains({ true, 1 }, get("pivi_start_insert"))
end

---@return boolean
function M.previews()
  return vim.list_contains({ true, 1 }, get("pivi_previews"))
end

---@return boolean
function M.review()
  return vim.list_contains({ true, 1 }, get("pivi_review"))
end

---@return string[] # names of tools
function M.ask_before()
  return get("pivi_ask_before")
end

return M
