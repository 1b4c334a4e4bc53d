local conversations = require("pivi.session.conversation")
local random = require("support.random")
local spec = require("support.spec")

local function shown(conversation)
  local ids = {}
  for index = conversation.first, conversation.last do
    local entry = conversation.entries[index]
    ids[#ids + 1] = entry.custom and entry.custom.id or entry.text
  end
  return ids
end

spec.it("puts each type's entries at their places, whenever its renderer is named", function()
  spec.for_all(function()
    local kinds = random.list({ "user", "one", "two", "private" }, 0, 12)
    return { kinds = kinds, restored = random.integer(0, #kinds) }
  end, function(case)
    local kinds = case.kinds
    local restored = case.restored
    local conversation = conversations.new()
    local function stored(id)
      local message = { type = "message", message = { role = "user", content = tostring(id) } }
      return kinds[id] == "user" and message or { type = "custom", id = tostring(id), customType = kinds[id] }
    end
    for id = restored, 1, -1 do
      conversation:prepend_stored(stored(id))
    end
    for id = restored + 1, #kinds do
      if kinds[id] == "user" then
        conversation:append({ kind = "user", text = tostring(id) })
      end
      conversation:append_custom(stored(id))
    end
    for _, name in ipairs({ "one", "two" }) do
      conversation.drawn_types[name] = true
      conversation:reveal()
      local wanted = {}
      for id, kind in ipairs(kinds) do
        wanted[#wanted + 1] = (kind == "user" or conversation.drawn_types[kind]) and tostring(id) or nil
      end
      spec.equal(shown(conversation), wanted)
    end
  end)
end)
