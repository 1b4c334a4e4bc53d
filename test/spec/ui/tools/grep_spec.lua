local grep = require("pivi.ui.tools.grep")
local random = require("support.random")
local spec = require("support.spec")

local PATHS = { "a.txt", "my dir/(a)/[b].ts", "2024-01-02.md", "c:1.go", "é-3-x" }

spec.it("leads from each match to its place, and from no line of context", function()
  spec.for_all(function()
    local places = {}
    local lines = random.list(function()
      local path = random.one_of(PATHS)
      local line = random.integer(1, random.one_of({ 9, 99999 }))
      local text = random.text({ ":7: ", "-7- ", "a", "z", " ", ":", "\t", "-" }, 0, 6)
      if random.boolean() then
        return ("%s-%d- %s"):format(path, line, text)
      end
      table.insert(places, { "/project/" .. path, line, text })
      return ("%s:%d: %s"):format(path, line, text)
    end, 0, 8)
    vim.list_extend(lines, { "", "[100 matches limit reached]" })
    return { output = table.concat(lines, "\n"), places = places }
  end, function(input)
    local places = vim.tbl_map(function(place)
      return { place.path, place.line, place.text }
    end, grep.locations({ args = {}, text = input.output }, "/project"))
    spec.equal(places, input.places)
  end)
end)
