-- Sets, checks and reads the options. They live in `vim.g`, and each is read when it is needed.
local schema = require("pivi.base.options")
local text = require("pivi.base.text")

local M = {}

local PREFIX = "pivi_"

---@type table<string, pivi.Option>
local by_name = {}
for _, option in ipairs(schema) do
  by_name[option.name] = option
end

---@return string[] # a message for each option that has a wrong value
function M.problems()
  local problems = {}
  for _, option in ipairs(schema) do
    local value = vim.g[PREFIX .. option.name]
    if value ~= nil and not option.kind.valid(value) then
      problems[#problems + 1] = ("vim.g.%s%s must be %s"):format(PREFIX, option.name, option.kind.expected)
    end
  end
  return problems
end

---@param shown string how the user wrote it
---@param name string
---@return string
local function no_option(shown, name)
  local start = name:lower():gsub("^" .. PREFIX, ""):match("%a%a%a")
  local meant = start and vim.iter(schema):find(function(option)
    return vim.startswith(option.name, start)
  end)
  return ("%s is not an option%s"):format(
    text.one_line(shown),
    meant and ("; did you mean %s?"):format(meant.name) or ""
  )
end

---@return string[] # a message for each `vim.g.pivi_*` that is no option
function M.unknown()
  local messages = {}
  for _, variable in ipairs(vim.fn.getcompletion("g:" .. PREFIX, "var")) do
    local name = variable:match("^g:" .. PREFIX .. "(.*)")
    messages[#messages + 1] = name and not by_name[name] and no_option("vim." .. variable:gsub(":", "."), name) or nil
  end
  return messages
end

---@param values any
---@return string[] problems
function M.set(values)
  if type(values) ~= "table" then
    return { "it takes a table of options" }
  end
  local problems = {}
  for name, value in pairs(values) do
    local option = by_name[name]
    if not option then
      local shown = type(name) == "string" and name or vim.inspect(value)
      problems[#problems + 1] = no_option(shown, shown)
    elseif option.kind.valid(value) then
      vim.g[PREFIX .. name] = value
    else
      -- It stays wrong, so that a safeguard does not drop to its default. A variable cannot hold every Lua value.
      vim.g[PREFIX .. name] = vim.NIL
      problems[#problems + 1] = ("%s must be %s"):format(name, option.kind.expected)
    end
  end
  table.sort(problems)
  return problems
end

---@param name string
---@return any
local function get(name)
  local value = vim.g[PREFIX .. name]
  local option = by_name[name]
  if value == nil or not option.kind.valid(value) then
    return vim.deepcopy(value ~= nil and option.if_wrong or option.default)
  end
  return value
end

---@return string[]
function M.command()
  local command = get("command")
  command = type(command) == "string" and { command } or command
  command[1] = command[1]:gsub("^~/", function()
    return vim.uv.os_homedir() .. "/"
  end)
  return command
end

---@return string[]
function M.arguments()
  return get("arguments")
end

---@return number milliseconds
function M.bridge_timeout()
  return get("bridge_timeout")
end

---@return number milliseconds
function M.lsp_timeout()
  return get("lsp_timeout")
end

---@return boolean
function M.start_insert()
  return vim.list_contains({ true, 1 }, get("start_insert"))
end

---@return boolean
function M.previews()
  return vim.list_contains({ true, 1 }, get("previews"))
end

---@return boolean
function M.review()
  return vim.list_contains({ true, 1 }, get("review"))
end

---@return string[] # names of tools
function M.ask_before()
  return get("ask_before")
end

return M
