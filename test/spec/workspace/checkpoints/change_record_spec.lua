local change_record = require("pivi.workspace.checkpoints.change_record")
local random = require("support.random")
local spec = require("support.spec")
local stores = require("pivi.workspace.checkpoints.store")

local SOUND = '"format":1,"call":"c","at":1,"path":"p","before":"x","after":"x","base":"x","lead":[],"edit":[]'
local FIELDS = vim.split("format call at path before after base lead edit form hid earlier text lost", " ")
local VALUES = { "1", '"x"', "null", "true", "{}", '[[0,0,"x"]]', '[[-5,1e999,"x"],3]', "[[0.5,1,null]]" }

local function any_line()
  if random.integer(1, 3) == 1 then
    return random.one_of(VALUES)
  end
  local odd_members = random.text(function()
    return (',"%s":%s'):format(random.one_of(FIELDS), random.one_of(VALUES))
  end, 0, 2)
  return "{" .. SOUND .. odd_members .. "}"
end

local function pause() end

spec.it("reads any lines, and believes no text that differs from its digest", function()
  spec.for_all(function()
    return random.list(any_line, 1, 4)
  end, function(lines)
    local store = stores.new(function()
      return "s", false
    end)
    for _, line in ipairs(lines) do
      stores.append(store, line)
    end
    for _, changes in pairs(change_record.read(store, pause).calls) do
      for _, change in ipairs(changes) do
        spec.equal({ change_record.texts(change, pause) }, {})
      end
    end
  end)
end)
