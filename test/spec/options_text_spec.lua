-- Holds the options' help and their type to the schema. `just options` writes them.
local files = require("support.files")
local options = require("pivi.base.options")
local spec = require("support.spec")

local WIDTH = 78
local TAB = 8

local function wrapped(words)
  local lines = { "" }
  for word in words:gmatch("%S+") do
    if TAB + #lines[#lines] + #word >= WIDTH then
      table.insert(lines, "")
    end
    lines[#lines] = vim.trim(lines[#lines] .. " " .. word)
  end
  return "\t" .. table.concat(lines, "\n\t")
end

local function help_of(option)
  local heading = ("%s = %s"):format(option.name, vim.inspect(option.default))
  local tag = ("*g:pivi_%s*"):format(option.name)
  local example = option.example and (" >lua\n\t\t%s = %s\n<"):format(option.name, vim.inspect(option.example)) or "\n"
  return heading .. (" "):rep(WIDTH - 1 - #heading - #tag) .. tag .. "\n" .. wrapped(option.help) .. example .. "\n"
end

local function field_of(option)
  return ("---@field %s? %s\n"):format(option.name, option.kind.type)
end

local function holds(path, before, after, write)
  path = spec.repository .. "/" .. path
  local old = files.read(path)
  local head, present, tail = old:match(("^(.-%s)(.-)(%s.*)$"):format(vim.pesc(before), vim.pesc(after)))
  local wanted = table.concat(vim.tbl_map(write, options))
  if spec.updating() then
    present = wanted
    files.write(path, head .. wanted .. tail)
  end
  spec.equal(present, wanted)
end

spec.it("has the help that the schema gives", function()
  holds("doc/pivi.txt", "These are the defaults:\n\n", ("="):rep(WIDTH), help_of)
end)

spec.it("has the type that the schema gives", function()
  holds("lua/pivi/init.lua", "---@class pivi.Options\n", "\n---Sets", field_of)
end)
