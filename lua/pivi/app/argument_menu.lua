-- The menu's source for the argument of a slash command that runs a subcommand of `:Pi`.
local commands = require("pivi.app.commands")
local slash = require("pivi.session.slash")
local text = require("pivi.base.text")

local M = {}

local MAX_ITEMS = 200

---@param session pivi.Session
---@param spot pivi.TypingSpot
---@return string? subcommand
---@return string? typed
local function read(session, spot)
  local name, typed = spot.before:match("^/(%S+)%s+(.*)$")
  local subcommand = spot.row == 1 and name and slash.subcommand_for(session, name, true)
  if subcommand and commands.subcommands[subcommand].complete then
    return subcommand, typed
  end
end

---@param session pivi.Session
---@param spot pivi.TypingSpot
---@return boolean
function M.claims(session, spot)
  return read(session, spot) ~= nil
end

---@param session pivi.Session
---@param spot pivi.TypingSpot
---@param give pivi.Give
function M.find(session, spot, give)
  local subcommand, typed = read(session, spot)
  ---@cast subcommand string
  ---@cast typed string
  local items = {}
  -- Unescaped, a backtick in a file's name would run a shell at each key.
  for _, word in ipairs(commands.arguments(subcommand, typed, vim.fn.fnameescape(typed))) do
    if #items < MAX_ITEMS and not word:find("%c") then
      local item = { word = word, abbr = text.fit(word, 70), inside = vim.endswith(word, "/") and 0 or nil }
      items[#items + 1] = item
    end
  end
  give({ start = #spot.before - #typed + 1, items = items }, not items[1] and slash.are_coming(session))
end

return M
