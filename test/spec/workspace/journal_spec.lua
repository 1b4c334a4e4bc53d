local files = require("support.files")
local journals = require("pivi.workspace.journal")
local spec = require("support.spec")
local upkeep = require("pivi.features.history.upkeep")
local workspaces = require("pivi.workspace")

local FOLDER = vim.fn.stdpath("state") .. "/pivi/rewinds"

local function open(move)
  local root = vim.uv.fs_realpath(".")
  local workspace = workspaces.new(root, function()
    return "a session"
  end)
  local change = { path = root .. "/caf\233", to = { kind = "file", bytes = "\0\255", mode = 420 } }
  return journals.open(workspace, { change }, move)
end

local function stored()
  return vim.fn.glob(FOLDER .. "/*")
end

spec.it("gives the next editor the changes, the marks and the move, and nobody else", function()
  local journal = open({ last = "a" })
  journal:mark(journal.changes[1].path, journals.DONE)
  journal:leave()
  spec.equal({ vim.fn.getfperm(FOLDER), vim.fn.getfperm(stored()) }, { "rwx------", "rw-------" })
  local found = journals.abandoned()[1]
  spec.equal({ found.root, found.changes, found.move }, { journal.root, journal.changes, { last = "a" } })
  spec.truthy(found:is_done())
end)

spec.it("is not abandoned while its editor works on it", function()
  open()
  spec.equal({ journals.abandoned() }, { {}, {} })
  spec.equal({ open() }, { nil, "a rewind is under way" })
end)

spec.it("is not replaced before it is taken back", function()
  open():leave()
  spec.contains(select(2, open()), "not taken back yet")
end)

for what, bytes in
  vim.spairs({ damaged = "2\n{cut", ["of a newer format"] = '2\n{"format":2,"root":"/","changes":[{"path":"/a"}]}' })
do
  spec.it("is named and kept if it is " .. what, function()
    open():leave()
    files.write(stored(), bytes)
    spec.equal({ journals.abandoned() }, { {}, { stored() } })
    spec.equal(files.read(stored()), bytes)
  end)
end

spec.it("keeps a second recovery waiting while the first waits for Pi to end", function()
  local process = vim.system({ "cat" }, { stdin = true })
  local journal = open({ pid = process.pid })
  journal:mark(journal.changes[1].path, journals.DONE)
  journal:leave()
  local ended = {}
  for _, name in ipairs({ "first", "second" }) do
    upkeep.recover_rewinds(function()
      ended[#ended + 1] = name
    end)
  end
  require("pivi.base.task").start({ label = "test" }, "end the process", function()
    process:write(nil)
  end)
  spec.wait_until(function()
    return ended[2]
  end)
  spec.equal(ended, { "first", "second" })
end)
