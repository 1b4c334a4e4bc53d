local apply_plan = require("pivi.workspace.apply_plan")
local files = require("support.files")
local fit_plan = require("pivi.workspace.fit_plan")
local journals = require("pivi.workspace.journal")
local put = require("pivi.workspace.put")
local spec = require("support.spec")
local workspaces = require("pivi.workspace")

local EDITED = "ONE\ntwo\nthree\nfour\n"
local OLD = "one\ntwo\nthree\nfour\n"
local FOLDER = { kind = "folder", bytes = "" }

local function file(bytes)
  return { kind = "file", bytes = bytes }
end

local function root()
  return vim.uv.fs_realpath(".")
end

local function workspace()
  return workspaces.new(root(), function()
    return "a session"
  end)
end

local function prepare(steps)
  local plan = {}
  for name, step in vim.spairs(steps) do
    plan[#plan + 1] = { path = root() .. "/" .. name, steps = { step } }
  end
  local changes, problems = fit_plan.changes(root(), plan)
  spec.equal(problems, {})
  return changes
end

local function bytes_of(name)
  return vim.uv.fs_stat(name) and files.read(name) or false
end

spec.describe("a change by the user to a file of a rewind that was cut off", function()
  ---@return pivi.Journal # as the next editor finds it
  local function cut_off()
    local steps = {}
    for _, name in ipairs({ "done", "under way", "untouched" }) do
      files.write(name, EDITED)
      steps[name] = { from = file(EDITED), to = file(OLD) }
    end
    local changes = prepare(steps)
    local journal = journals.open(workspace(), changes)
    put.apply(changes[1])
    journal:mark(changes[1].path, journals.DONE)
    journal:mark(changes[2].path, journals.UNDER_WAY)
    files.write("under way", "one\ntw")
    journal:leave()
    return journals.abandoned()[1]
  end

  for _, case in ipairs({
    { "is kept as a new line", "done", OLD .. "mine\n", EDITED .. "mine\n" },
    { "is kept as lines taken off its end", "done", "one\ntwo\n", "ONE\ntwo\n" },
    { "is named on the same line", "done", "mine\ntwo\n", named = "done:1 has changed since Pi's edit" },
    { "is named as a removal", "done", false, named = "done is gone" },
    { "is kept as lines taken off the end of one not begun", "untouched", "ONE\n" },
    { "is kept as a removal of one not begun", "untouched", false },
    {
      "is named in the cut one",
      "under way",
      "one\ntwmine",
      named = "under way may be cut off, and has changed since",
    },
    { "is named as a removal of it", "under way", false, named = "under way may be cut off, and has changed since" },
  }) do
    spec.it(case[1], function()
      local name, changed, merged = unpack(case, 2, 4)
      local journal = cut_off()
      os.remove(name)
      if changed then
        files.write(name, changed)
      end
      spec.equal(apply_plan.take_back(journal), { case.named })
      for _, other in ipairs({ "done", "under way", "untouched" }) do
        spec.equal(bytes_of(other), other ~= name and EDITED or merged or changed, other)
      end
    end)
  end
end)

spec.it("keeps a folder that was to go, for a file that comes to it", function()
  vim.fn.mkdir("a/b", "p")
  local changes = prepare({ a = { from = FOLDER }, ["a/b"] = { from = FOLDER }, ["a/b/c"] = { to = file(OLD) } })
  spec.equal(apply_plan.run(workspace(), changes), nil)
  spec.equal(files.read("a/b/c"), OLD)
end)

spec.it("makes the folders of a file where another file goes, and takes them back", function()
  files.write("a", EDITED)
  local journal =
    apply_plan.begin(workspace(), prepare({ a = { from = file(EDITED) }, ["a/b/c"] = { to = file(OLD) } }))
  spec.equal(files.read("a/b/c"), OLD)
  spec.equal(apply_plan.take_back(journal), {})
  spec.equal(files.read("a"), EDITED)
end)

spec.it("reloads a buffer whose name is a link that it changes", function()
  files.write("edited", EDITED)
  files.write("old", OLD .. "five\n")
  vim.uv.fs_symlink("edited", "link")
  vim.cmd.edit("link")
  local step = { from = { kind = "link", bytes = "edited" }, to = { kind = "link", bytes = "old" } }
  spec.equal(apply_plan.run(workspace(), prepare({ link = step })), nil)
  spec.equal(vim.fn.getline(1), "one")
end)

spec.it("makes room before it needs any", function()
  local order = {}
  local apply = put.apply
  put.apply = function(change)
    order[#order + 1] = vim.fs.basename(change.path)
    return apply(change)
  end
  for _, name in ipairs({ "grows", "shrinks", "vanishes" }) do
    files.write(name, OLD)
  end
  apply_plan.run(
    workspace(),
    prepare({
      grows = { from = file(OLD), to = file(OLD .. OLD) },
      shrinks = { from = file(OLD), to = file("") },
      vanishes = { from = file(OLD) },
    })
  )
  spec.equal(order, { "vanishes", "shrinks", "grows" })
end)
