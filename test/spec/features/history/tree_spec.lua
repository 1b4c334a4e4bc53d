local checkpoints = require("pivi.workspace.checkpoints")
local files = require("support.files")
local random = require("support.random")
local spec = require("support.spec")
local states = require("support.states")
local trees = require("pivi.features.history.tree")
local workspaces = require("pivi.workspace")

-- Writes a session's file. Each entry follows the one before it, unless it is a move.
local Stored = {}
Stored.__index = Stored

local function new_session()
  local workspace = workspaces.new("/", function()
    return "s", false
  end)
  local session = { workspace = workspace, info = { file = "session.jsonl" } }
  return setmetatable({ session = session, lines = { '{"type":"session","version":3,"id":"s"}' } }, Stored)
end

function Stored:add(id, entry)
  entry = vim.tbl_extend("keep", entry, { id = id, parentId = self.leaf or vim.NIL })
  table.insert(self.lines, vim.json.encode(entry))
  self.leaf = id
end

function Stored:say(id, role, words, timestamp)
  local content = { { type = "text", text = words } }
  self:add(id, { type = "message", message = { role = role, content = content, timestamp = timestamp } })
end

function Stored:prompt(id)
  self:say(id, "user", id)
end

---An answer that changes the file named as its id.
function Stored:edit(id)
  local call = { type = "toolCall", id = id, name = "edit", arguments = { path = id } }
  self:add(id, { type = "message", message = { role = "assistant", content = { call } } })
  checkpoints.take(self.session.workspace, id, id, { from = states.file("old"), to = states.file("new") })
end

---A call, and its result if there is one.
function Stored:call(id, name, result, stop_reason)
  local call = { type = "toolCall", id = id, name = name, arguments = { command = id, path = id } }
  self:add(id, { type = "message", message = { role = "assistant", content = { call }, stopReason = stop_reason } })
  if result then
    result = vim.tbl_extend("error", result, { role = "toolResult", toolCallId = id, toolName = name, content = {} })
    self:add(id .. " result", { type = "message", message = result })
  end
end

function Stored:move(id, parent, data)
  data = vim.tbl_extend("keep", data or {}, { format = 1, from = self.leaf })
  self:add(id, { type = "custom", customType = "pivi-move", parentId = parent, data = data })
end

local TASK = {
  pause = function() end,
  await = function(start)
    local has_ended = false
    start(function()
      has_ended = true
    end)
    spec.wait_until(function()
      return has_ended
    end)
  end,
}

function Stored:tree()
  files.write("session.jsonl", table.concat(self.lines, "\n") .. "\n")
  return trees.of(self.session, TASK, true)
end

local function each(list, field)
  return vim.tbl_map(function(item)
    return item[field]
  end, list)
end

---Such as "one(two* three)", where a star marks the active branch.
local function outline(turn)
  local children = vim.tbl_map(function(child)
    return child.id .. (child.active and "*" or "") .. (child.children[1] and "(" .. outline(child) .. ")" or "")
  end, turn.children)
  return table.concat(children, " ")
end

local function way_to(tree, id)
  local undone, redone = trees.between(tree.stage, tree.stages[id])
  return { undo = each(undone, "path"), redo = each(redone, "path") }
end

---Two prompts, of which the first changed the file "a", and the second "b" and "c".
local function two_turns()
  local stored = new_session()
  stored:prompt("one")
  stored:edit("a")
  stored:prompt("two")
  stored:edit("b")
  stored:edit("c")
  return stored
end

spec.describe("turns", function()
  spec.it("has only a root in a new session", function()
    local tree = new_session():tree()
    spec.equal(#tree.turns, 1)
    spec.truthy(tree.here == tree.turns[1] and tree.here.active)
    spec.equal(trees.prompts(tree), {})
    spec.equal(way_to(tree, nil), { undo = {}, redo = {} })
  end)

  spec.it("gathers what follows a prompt", function()
    local stored = new_session()
    stored:say("one", "user", "Why?", 1000)
    stored:say("early", "assistant", "Let me see", 2000)
    stored:edit("a")
    stored:say("late", "assistant", "Because", 3000)
    stored:edit("b")
    stored:add("named", { type = "session_info", name = "A name" })
    local tree = stored:tree()
    local turn = tree.here
    spec.equal(outline(tree.turns[1]), "one*")
    spec.equal({ turn.words, turn.answer, turn.time, turn.last }, { "Why?", "Because", 3, "named" })
    spec.equal(each(turn.changes, "path"), { "a", "b" })
    spec.equal({ tree.name, tree.leaf, tree.last }, { "A name", "named", "named" })
  end)

  spec.it("forks where a prompt follows a move, the oldest branch first", function()
    local stored = two_turns()
    stored:move("back", "a")
    stored:prompt("three")
    local tree = stored:tree()
    spec.equal(outline(tree.turns[1]), "one*(two three*)")
    spec.equal(each(trees.prompts(tree), "id"), { "three", "one" })
    spec.equal(tree.turns[2].last, "a", "a move is no part of a turn")
  end)

  spec.it("starts a turn with no prompt where something else begins a branch", function()
    local stored = two_turns()
    stored:move("back", "b")
    stored:add("setting", { type = "thinking_level_change", thinkingLevel = "high" })
    stored:say("again", "assistant", "Another way")
    local tree = stored:tree()
    spec.equal(outline(tree.turns[1]), "one*(two*(again*))")
    spec.equal(each(trees.prompts(tree), "id"), { "two", "one" })
    spec.equal(tree.turns[3].last, "c", "the branch leaves the older turn as it was")
  end)

  spec.it("gives a turn the newest label of any of its entries", function()
    local stored = two_turns()
    for number, label in ipairs({ { "one", "old" }, { "a", "new" }, { "two", "gone" }, { "two" }, { "lost", "none" } }) do
      stored:add("label" .. number, { type = "label", targetId = label[1], label = label[2] })
    end
    local turns = stored:tree().turns
    spec.equal({ turns[1].label, turns[2].label, turns[3].label }, { nil, "new", nil })
  end)

  spec.it("hangs an entry from the root if its parent is missing or comes later", function()
    local stored = new_session()
    for _, pair in ipairs({ { "one", "two" }, { "two", "one" }, { "self", "self" }, { "orphan", "lost" } }) do
      stored.leaf = pair[2]
      stored:prompt(pair[1])
    end
    spec.equal(outline(stored:tree().turns[1]), "one(two) self orphan*")
  end)
end)

spec.describe("files", function()
  spec.it("takes back what came after an entry", function()
    local tree = two_turns():tree()
    spec.equal(way_to(tree, "c"), { undo = {}, redo = {} })
    spec.equal(way_to(tree, "two"), { undo = { "b", "c" }, redo = {} })
    spec.equal(way_to(tree, nil), { undo = { "a", "b", "c" }, redo = {} })
  end)

  spec.it("stay when only the conversation moves", function()
    local stored = two_turns()
    stored:move("back", "a")
    stored:edit("d")
    local tree = stored:tree()
    spec.equal(way_to(tree, "a"), { undo = { "b", "c", "d" }, redo = {} })
    spec.equal(tree.rewinds, {})
  end)

  spec.it("go back with a rewind, and can cross to the branch that it left", function()
    local stored = two_turns()
    stored:move("rewind", "a", { files = "two" })
    stored:edit("d")
    spec.equal(way_to(stored:tree(), "c"), { undo = { "d" }, redo = { "b", "c" } })
  end)

  spec.it("keeps the way back from each rewind until it is undone", function()
    local stored = two_turns()
    local rewound = { call = "rewind", count = 2 }
    stored:move("first", "a", { files = "two", rewound = rewound })
    stored:move("second", vim.NIL, { files = "one", rewound = "damaged" })
    local first = { leaf = "c", files = "c", undo = "first", rewound = rewound }
    spec.equal(stored:tree().rewinds, { first, { leaf = "first", files = "first", undo = "second" } })

    stored:move("undo", "first", { files = "first", undo = true })
    local tree = stored:tree()
    spec.equal(tree.rewinds, { first })
    spec.equal(way_to(tree, "a"), { undo = {}, redo = {} })
  end)

  spec.it("undoes to the files before the rewind, even where the leaf was older", function()
    local stored = two_turns()
    stored:move("rewind", vim.NIL, { files = "one", from = "a" })
    spec.equal(stored:tree().rewinds, { { leaf = "a", files = "c", undo = "rewind" } })
  end)

  spec.it("offers no way back from a move that it cannot place", function()
    for what, case in
      vim.spairs({
        ["unknown files"] = { data = { files = "lost" }, redo = {} },
        ["a later format"] = { data = { files = "two", format = 2 }, redo = {} },
        ["an unknown leaf"] = { data = { files = "two", from = "lost" }, redo = { "b", "c" } },
      })
    do
      local stored = two_turns()
      stored:move("odd", "a", case.data)
      local tree = stored:tree()
      spec.equal(tree.rewinds, {}, what)
      spec.equal(way_to(tree, "c"), { undo = {}, redo = case.redo }, what)
    end
  end)

  spec.it("counts each once", function()
    spec.equal(checkpoints.count_files({ { path = "a" }, { path = "b" }, { path = "a" }, { gap = "ls" } }), 2)
  end)
end)

local function watched(count, gaps)
  return { piviChanges = { format = 1, at = 1, count = count, gaps = gaps } }
end

spec.describe("gaps", function()
  spec.it("names each call that may have changed more than the record has", function()
    for what, case in
      vim.spairs({
        ["a watched command"] = { "bash", watched(0) },
        ["one that was not watched"] = { "bash", {}, gap = "bash c (pivi did not watch it)" },
        ["one that failed"] = { "bash", { isError = true }, gap = "bash c (pivi did not watch it)" },
        ["one with a gap"] = { "bash", watched(0, { "too large" }), gap = "bash c (too large)" },
        ["one that the record lacks"] = { "bash", watched(1), gap = "bash c (the record of changes lacks it)" },
        ["one that the record has"] = { "bash", watched(1), recorded = true },
        ["a later summary"] = {
          "bash",
          { piviChanges = { format = 2, count = 0 } },
          gap = "bash c (pivi did not watch it)",
        },
        ["a sub-agent that works on"] = {
          "bash",
          { piviChanges = { format = 1, count = 0, goesOn = true } },
          gap = "bash c (its sub-agent had not ended)",
        },
        ["one with no result"] = { "bash", gap = "bash c (it was cut off)" },
        ["one that the editor saw end"] = { "bash", ending = {} },
        ["the same with a gap"] = { "bash", ending = { "too large" }, gap = "bash c (too large)" },
        ["one that still runs"] = { "bash", running = true },
        ["one that never began"] = { "bash", stop_reason = "aborted" },
        ["a read"] = { "read", {} },
        ["an edit that failed"] = { "edit", { isError = true } },
      })
    do
      local stored = new_session()
      local workspace = stored.session.workspace
      stored:prompt("one")
      stored:call("c", case[1], case[2], case.stop_reason)
      workspace.watches.c = case.running and {}
      if case.ending then
        checkpoints.take_ending(workspace, "c", case.ending)
      elseif case.recorded then
        checkpoints.take(workspace, "c/1", "/a", { to = states.file("a") })
      end
      spec.equal(checkpoints.gaps(stored:tree().here.changes), { case.gap }, what)
    end
  end)

  spec.it("counts those on the way to any entry, back and forth", function()
    local stored = new_session()
    stored:prompt("one")
    stored:call("shared", "bash", {})
    stored:prompt("two")
    stored:call("left", "bash", {})
    stored:call("left too", "bash", {})
    stored:move("rewind", "shared result", { files = "two" })
    stored:prompt("three")
    stored:call("here", "bash", {})
    stored:edit("a")
    local tree = stored:tree()
    local count = trees.gap_counter(tree)
    local counts = vim.tbl_map(function(id)
      return count(tree.stages[id])
    end, { "a", "here", "three", "one", "left", "left too" })
    spec.equal(counts, { 0, 0, 1, 2, 2, 3 })
  end)
end)

local function with(list, item)
  return vim.list_extend(vim.list_slice(list), { item })
end

spec.it("knows the prompts and the way to every entry after any moves", function()
  spec.for_all(function()
    return random.list(function(number)
      local action = number == 1 and "prompt" or random.one_of({ "prompt", "edit", "edit", "move", "rewind" })
      return { action = action, target = "e" .. random.integer(1, math.max(number - 1, 1)) }
    end, 1, 14)
  end, function(script)
    local stored = new_session()
    local prompts_at = {}
    local edits_at = {}
    local prompts = {}
    local edits = {}
    for number, step in ipairs(script) do
      local id = "e" .. number
      if step.action == "prompt" then
        stored:prompt(id)
        prompts = with(prompts, id)
      elseif step.action == "edit" then
        stored:edit(id)
        edits = with(edits, id)
      else
        stored:move(id, step.target, { files = step.action == "rewind" and step.target or nil })
        prompts = prompts_at[step.target]
        edits = step.action == "rewind" and edits_at[step.target] or edits
      end
      prompts_at[id] = prompts
      edits_at[id] = edits
    end

    local tree = stored:tree()
    spec.equal(vim.fn.reverse(each(trees.prompts(tree), "id")), prompts)
    for id, wanted in pairs(edits_at) do
      local shared = 0
      while edits[shared + 1] and edits[shared + 1] == wanted[shared + 1] do
        shared = shared + 1
      end
      local expected = { undo = vim.list_slice(edits, shared + 1), redo = vim.list_slice(wanted, shared + 1) }
      spec.equal(way_to(tree, id), expected, id)
    end
  end)
end)
