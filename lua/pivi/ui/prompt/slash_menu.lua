-- The menu's source for the name of a slash command.
local slash = require("pivi.session.slash")
local text = require("pivi.base.text")

local M = {}

local KINDS = { prompt = "template", pivi = "" }

---@param session pivi.Session
---@param typed string
---@return pivi.MenuItem[] # that very name, then those that start so, then those that hold it
local function items_for(session, typed)
  local ranks = { {}, {}, {} }
  for _, command in ipairs(slash.offers(session)) do
    local at = command.name:lower():find(typed:lower(), 1, true)
    if at then
      table.insert(ranks[#command.name == #typed and 1 or at == 1 and 2 or 3], {
        word = "/" .. text.one_line(command.name),
        kind = KINDS[command.source] or command.source,
        menu = text.fit(text.one_line(text.of(command.description)), 40),
      })
    end
  end
  return vim.list_extend(vim.list_extend(ranks[1], ranks[2]), ranks[3])
end

---@param session pivi.Session
---@param spot pivi.TypingSpot
---@return boolean
function M.claims(session, spot)
  local typed = spot.row == 1 and spot.before:match("^/(%S*)$")
  -- With a second slash it is more likely a path.
  return typed and (not typed:find("/", 1, true) or items_for(session, typed)[1] ~= nil) or false
end

---@param session pivi.Session
---@param spot pivi.TypingSpot
---@param give pivi.Give
function M.find(session, spot, give)
  local items = items_for(session, spot.before:sub(2))
  give({ start = 1, items = items }, slash.are_coming(session) and (items[1] or {}).word ~= spot.before)
end

return M
