-- Runs a file of the user's own steps, once in each Neovim, and returns what it defines.

---@class e2e.OwnStep
---@field kind "action"|"check"|"list"
---@field pattern string
---@field description string?
---@field line integer
---@field run function?
---@field steps { text: string, doc: string? }[]?

---@type string, string
local path, source = ...

local module = "pivi-e2e.steps.v1"
local key = module .. " " .. path
if package.loaded[key] then
  return package.loaded[key]
end

---@param list any
---@return { text: string, doc: string? }[]?
local function read_list(list)
  if not vim.islist(list) or #list == 0 then
    return nil
  end
  local steps = {}
  for _, item in ipairs(list) do
    if type(item) == "string" then
      table.insert(steps, { text = item })
    elseif vim.islist(item) and #item == 2 and type(item[1]) == "string" and type(item[2]) == "string" then
      table.insert(steps, { text = item[1], doc = item[2] })
    else
      return nil
    end
  end
  return steps
end

---@type e2e.OwnStep[]
local defined = {}
local definers = {}
for _, kind in ipairs({ "action", "check", "list" }) do
  ---@param pattern any
  ---@param body any
  ---@param description any
  definers[kind] = function(pattern, body, description)
    local caller = debug.getinfo(2, "l")
    local step = { kind = kind, pattern = pattern, description = description, line = caller and caller.currentline }
    if kind == "list" then
      step.steps = read_list(body)
    elseif type(body) == "function" then
      step.run = body
    end
    if type(pattern) ~= "string" or not (step.steps or step.run) or type(description or "") ~= "string" then
      local wanted = kind == "list" and "a list of steps (each a string, or { step, doc string })" or "a function"
      error(("steps.%s takes a pattern, %s and, if you like, a description"):format(kind, wanted), 2)
    end
    table.insert(defined, step)
  end
end

package.loaded[module] = definers
local chunk, syntax_error = loadstring(source, "@" .. path)
if not chunk then
  error(syntax_error, 0)
end
chunk()
package.loaded[key] = defined
return defined
