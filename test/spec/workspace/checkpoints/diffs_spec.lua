local checkpoints = require("pivi.workspace.checkpoints")
local spec = require("support.spec")
local states = require("support.states")
local workspaces = require("pivi.workspace")

local file = states.file

local function pause() end

---Each change has its call, its path, and the states before and after.
local function compared(list)
  local workspace = workspaces.new("/", function()
    return "s", false
  end)
  for _, change in ipairs(list) do
    assert(checkpoints.take(workspace, change[1], change[2], change))
  end
  local changes = vim.iter(vim.tbl_values(checkpoints.read(workspace, pause).calls)):flatten():totable()
  table.sort(changes, function(a, b)
    return a.number < b.number
  end)
  return checkpoints.compare(changes, pause)
end

local function outline(list)
  return vim.tbl_map(function(diff)
    local origin = diff.origin and diff.origin .. " > " or ""
    return ("%s%s +%d -%d"):format(origin, diff.path, diff.added, diff.removed)
  end, (compared(list)))
end

local ONE = file("a\nb\n")
local TWO = file("a\nB\n")

spec.it("shows a file that one call removed and made elsewhere as renamed", function()
  spec.equal(outline({ { "mv", "/new", to = ONE }, { "mv", "/old", from = ONE } }), { "/old > /new +0 -0" })
end)

spec.it("follows a file through edits and renames", function()
  spec.equal(
    outline({
      { "edit", "/a", from = ONE, to = TWO },
      { "mv", "/a", from = TWO },
      { "mv", "/b", to = TWO },
      { "again", "/b", from = TWO },
      { "again", "/c", to = TWO },
      { "later", "/c", from = TWO, to = file("a\nB\nc\n") },
    }),
    { "/a > /c +2 -1" }
  )
end)

spec.it("shows nothing of a file that was renamed back", function()
  local there = { { "mv", "/a", from = ONE }, { "mv", "/b", to = ONE } }
  spec.equal(outline(vim.list_extend(there, { { "back", "/a", to = ONE }, { "back", "/b", from = ONE } })), {})
end)

spec.it("sees no rename between two calls, or between other bytes", function()
  local apart = { "/new +2 -0", "/old +0 -2" }
  spec.equal(outline({ { "rm", "/old", from = ONE }, { "write", "/new", to = ONE } }), apart)
  spec.equal(outline({ { "mv", "/new", to = TWO }, { "mv", "/old", from = ONE } }), apart)
end)

spec.it("gives one origin to one file only", function()
  local copied = { { "cp", "/a", from = ONE }, { "cp", "/b", to = ONE }, { "cp", "/c", to = ONE } }
  spec.equal(outline(copied), { "/a > /b +0 -0", "/c +2 -0" })
end)

spec.it("pairs off like files that one call moved", function()
  local moved = {}
  for _, name in ipairs({ "new/a", "new/b", "old/a", "old/b" }) do
    table.insert(moved, { "mv", "/" .. name, [name:find("new") and "to" or "from"] = ONE })
  end
  spec.equal(outline(moved), { "/old/a > /new/a +0 -0", "/old/b > /new/b +0 -0" })
end)

spec.it("shows a renamed file that was then removed as removed", function()
  spec.equal(
    outline({ { "mv", "/a", from = ONE }, { "mv", "/b", to = ONE }, { "rm", "/b", from = ONE } }),
    { "/a +0 -2" }
  )
end)

spec.it("leaves out what the user typed between two changes", function()
  local diffs = compared({
    { "one", "/a", from = file("a\nb\n"), to = file("A\nb\n") },
    { "two", "/a", from = file("A\nmine\nb\n"), to = file("A\nmine\nB\n") },
  })
  spec.equal(#diffs, 1)
  spec.equal(diffs[1].lines, { "-1 a", "+1 A", " 2 mine", "-3 b", "+3 B" })
end)

spec.it("shows two diffs where the user changed Pi's line between them", function()
  local list = { { "one", "/a", from = ONE, to = TWO }, { "two", "/a", from = file("a\nmine\n"), to = ONE } }
  spec.equal(outline(list), { "/a +1 -1", "/a +1 -1" })
end)

spec.it("lists a mode and a binary file with no lines, and folders apart", function()
  local list = {
    { "sh", "/bin", from = file("\0a\n"), to = file("\0b\n") },
    { "sh", "/folder", to = states.folder(755) },
    { "sh", "/run", from = file("a\n", 644), to = file("a\n", 755) },
  }
  spec.equal(outline(list), { "/bin +0 -0", "/run +0 -0" })
  spec.equal(select(2, compared(list)), { { path = "/folder", steps = { { to = states.folder(755) } } } })
end)

spec.it("shows the lines that go where a file becomes a link", function()
  spec.equal(outline({ { "sh", "/a", from = ONE, to = states.link("b") } }), { "/a +0 -2" })
end)
