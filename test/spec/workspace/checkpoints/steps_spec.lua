local change_record = require("pivi.workspace.checkpoints.change_record")
local random = require("support.random")
local spec = require("support.spec")
local states = require("support.states")
local steps = require("pivi.workspace.checkpoints.steps")
local stores = require("pivi.workspace.checkpoints.store")

local function pause() end

---A text stands for a file of it.
local function state_of(side)
  return type(side) == "string" and states.file(side) or side
end

local function short(state)
  return state and vim.deep_equal(state, states.file(state.bytes)) and state.bytes or state
end

---Records the changes and reads them back. A change with no `from` creates its file, and one with no `to` removes it.
local function recorded(changes)
  local store = stores.new(function()
    return "s", false
  end)
  for number, change in ipairs(changes) do
    local step = { from = state_of(change.from), to = state_of(change.to) }
    assert(change_record.add_step(store, "call/" .. (change.call or number), change.path or "/a", step))
  end
  return change_record.read(store, pause).calls.call
end

local function plain(list)
  return vim.tbl_map(function(step)
    return { from = short(step.from), to = short(step.to), anew = step.anew or nil }
  end, list)
end

local function steps_of(changes)
  local files = steps.by_file(recorded(changes), pause)
  spec.equal(#files, 1)
  spec.equal(files[1].lost, false)
  return plain(files[1].steps)
end

spec.describe("by_file", function()
  spec.it("joins changes that follow each other", function()
    spec.equal(steps_of({ { from = "1", to = "2" }, { from = "2", to = "3" } }), { { from = "1", to = "3" } })
    spec.equal(steps_of({ { to = "1" }, { from = "1", to = "2" } }), { { to = "2" } })
    spec.equal(steps_of({ { from = "1", to = "2" }, { from = "2" } }), { { from = "1" } })
  end)

  spec.it("starts a step where someone else changed the file", function()
    local changes = { { from = "1", to = "2" }, { from = "typed", to = "3" } }
    spec.equal(steps_of(changes), changes)
  end)

  spec.it("starts a step where someone else changed only its mode or its kind", function()
    for _, other in ipairs({ states.file("2", 755), states.link("2") }) do
      local changes = { { from = "1", to = "2" }, { from = other, to = "3" } }
      spec.equal(steps_of(changes), changes)
    end
  end)

  spec.it("joins a removal with its putting back by the same call", function()
    spec.equal(steps_of({ { from = "1", call = 1 }, { to = "1", call = 1 } }), { { from = "1", to = "1" } })
  end)

  spec.it("tells an empty file from none", function()
    spec.equal(steps_of({ { from = "1" }, { from = "", to = "2" } }), { { from = "1" }, { from = "", to = "2" } })
    spec.equal(
      steps_of({ { from = "1", to = "" }, { to = "2" } }),
      { { from = "1", to = "" }, { to = "2", anew = true } }
    )
  end)

  spec.it("keeps files apart, in the order of their paths", function()
    local files = steps.by_file(
      recorded({
        { path = "/b", from = "1", to = "2" },
        { path = "/a", from = "2", to = "3" },
        { path = "/b", from = "2", to = "4" },
      }),
      pause
    )
    spec.equal({ files[1].path, plain(files[1].steps) }, { "/a", { { from = "2", to = "3" } } })
    spec.equal({ files[2].path, plain(files[2].steps) }, { "/b", { { from = "1", to = "4" } } })
  end)

  spec.it("marks only the file whose change was not recorded", function()
    local changes = recorded({ { path = "/a", from = "1", to = "2" }, { path = "/b", from = "1", to = "2" } })
    vim.list_extend(changes, { { path = "/b", lost = true }, { path = "/c", lost = true } })
    local lost = vim.tbl_map(function(file)
      return file.lost
    end, steps.by_file(changes, pause))
    spec.equal(lost, { false, true, true })
  end)

  spec.it("marks a file whose first or last text is damaged", function()
    for damaged, field in ipairs({ "before", "after" }) do
      local changes = recorded({ { from = "1", to = "2" }, { from = "2", to = "3" }, { from = "typed", to = "4" } })
      changes[damaged][field] = "another digest"
      spec.equal(steps.by_file(changes, pause)[1].lost, true, field)
    end
  end)

  spec.it("leads through any history, and leaves out what others did", function()
    spec.for_all(function()
      local history = { changes = {}, steps = {} }
      local text
      for number = 1, random.integer(1, 8) do
        local by_another = not text or random.integer(1, 3) == 1
        local change = { from = text }
        if by_another then
          change.from = random.boolean() and ("typed %d\n"):format(number) or nil
          table.insert(history.steps, { from = change.from, anew = not change.from and number > 1 or nil })
        end
        local removes = change.from and random.integer(1, 4) == 1
        text = not removes and (change.from or "") .. random.one_of({ "a", "b\n", "\n" }) or nil
        change.to = text
        history.steps[#history.steps].to = text
        table.insert(history.changes, change)
      end
      return history
    end, function(history)
      spec.equal(steps_of(history.changes), history.steps)
    end)
  end)
end)

spec.describe("join", function()
  local function file(path, fields)
    return vim.tbl_extend("keep", fields or {}, { path = path, steps = { { from = "1", to = "2" } } })
  end

  spec.it("takes steps back from the newest, and then makes the others", function()
    local undone = file("/a", { steps = { { to = "1" }, { from = "2", to = "3" } } })
    local redone = file("/a", { steps = { { to = "4" }, { from = "5" } } })
    local expected = { { from = "3", to = "2" }, { from = "1" }, { to = "4" }, { from = "5" } }
    spec.equal(steps.join({ undone }, { redone })[1].steps, expected)
    spec.equal(undone.steps, { { to = "1" }, { from = "2", to = "3" } }, "what it was given stays")
  end)

  spec.it("lists each file once, by path", function()
    local paths = vim.tbl_map(function(joined)
      return joined.path
    end, steps.join({ file("/c"), file("/b") }, { file("/a"), file("/c") }))
    spec.equal(paths, { "/a", "/b", "/c" })
  end)

  spec.it("keeps a loss on either side", function()
    spec.truthy(steps.join({ file("/a", { lost = true }) }, { file("/a") })[1].lost)
    spec.truthy(steps.join({ file("/a") }, { file("/a", { lost = true }) })[1].lost)
    spec.truthy(not steps.join({ file("/a") }, { file("/a") })[1].lost)
  end)
end)
