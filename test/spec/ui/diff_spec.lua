local diff = require("pivi.ui.diff")
local random = require("support.random")
local spec = require("support.spec")

local function any_edit()
  local edit = { before = {}, after = {} }
  edit.diff = random.text(function()
    local line = random.text({ "a", "1", " ", "+", "-" }, 0, 4)
    local kind = random.one_of({ "added", "removed", "shown", "left out" })
    if kind ~= "added" then
      table.insert(edit.before, line)
    end
    if kind ~= "removed" then
      table.insert(edit.after, line)
    end
    if kind == "added" then
      edit.adds = true
      return ("+%2d %s"):format(#edit.after, line)
    end
    return kind == "left out" and "    ..." or ("%s%2d %s"):format(kind == "shown" and " " or "-", #edit.before, line)
  end, 1, 25, "\n")
  return edit
end

spec.it("gives back both sides of an edit", function()
  spec.for_all(any_edit, function(edit)
    local sides = diff.sides(edit.diff, vim.deepcopy(edit.after))
    spec.equal(sides and { sides.before, sides.after }, { edit.before, edit.after })
  end)
end)

spec.it("does not take a rewritten file for the edit's", function()
  spec.for_all(any_edit, function(edit)
    if edit.adds then
      spec.equal(diff.sides(edit.diff, vim.fn["repeat"]({ "rewritten" }, #edit.after)), nil)
    end
  end)
end)
