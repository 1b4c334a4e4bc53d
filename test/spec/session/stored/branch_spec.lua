local branches = require("pivi.session.stored.branch")
local files = require("support.files")
local random = require("support.random")
local session_file = require("pivi.session.stored.file")
local spec = require("support.spec")

-- Pi skips these lines.
local NOISE = { "", " ", "null", '{"type":"message","id":"cut' }

local function entry(id, parent)
  return { type = "custom", id = id, parentId = parent }
end

local function content_of(entries, version)
  local lines = { ('{"type":"session","version":%d,"id":"tree"}'):format(version or 3) }
  for _, each in ipairs(entries) do
    table.insert(lines, type(each) == "string" and each or vim.json.encode(each))
  end
  return table.concat(lines, "\n")
end

---Gives the ids on the branch, oldest first, or the problem.
local function pick(content, leaf)
  files.write("tree.jsonl", content)
  local file = assert(session_file.open("tree.jsonl"))
  local ids = {}
  local branch = branches.new(file.header.version, function(stored)
    table.insert(ids, 1, stored.id or stored.type)
  end, leaf)
  local problem
  for stored in file.previous_entry, file do
    problem = problem or stored and branch:take(stored) or nil
  end
  file:close()
  return problem or branch:finish() or ids, branch
end

local FORKED = content_of({ entry("a"), entry("b", "a"), entry("c", "b"), entry("d", "a") })

spec.it("follows the last entry, or the leaf that it is given", function()
  for _, case in ipairs({
    { ids = { "a", "d" }, leaf = "d" },
    { given = "c", ids = { "a", "b", "c" }, leaf = "c" },
    { given = "a", ids = { "a" }, leaf = "a" },
    { given = false, ids = {} },
  }) do
    local ids, branch = pick(FORKED, case.given)
    spec.equal({ ids, branch.leaf, branch.last }, { case.ids, case.leaf, "d" })
  end
end)

spec.it("has no entry in a file with only a header", function()
  spec.equal((pick(content_of({}))), {})
end)

spec.it("takes every entry of the format that had no ids, and of no later one", function()
  local entries = { { type = "first" }, { type = "second" } }
  spec.equal((pick(content_of(entries, 1))), { "first", "second" })
  spec.equal((pick(content_of(entries, 2))), "the last entry has no id")
end)

spec.it("minds no missing parent or cycle on another branch", function()
  spec.equal((pick(content_of({ entry("x", "lost"), entry("y", "z"), entry("z", "y"), entry("a") }))), { "a" })
end)

spec.it("quotes an odd id on one short line", function()
  for problem, odd in pairs({
    ['the entry before "z" has no id'] = entry(nil),
    ['the entry before "z" has the invalid id ""'] = entry(""),
    ['the entry before "z" has the invalid id "[1]"'] = entry({ 1 }),
    ['the parent "7" of the entry "a" is missing'] = entry("a", 7),
    ['the parent "x ↵ y" of the entry "a" is missing'] = entry("a", "x\ny"),
    [('the parent "%s…" of the entry "a" is missing'):format(("x"):rep(40))] = entry("a", ("x"):rep(41)),
  }) do
    spec.equal((pick(content_of({ odd, entry("z", "a") }))), problem)
  end
end)

---A forest in any file order, so that a parent may come after its child, and the ids on its last entry's branch.
local function any_tree()
  local parents = {}
  local entries = random.list(function(number)
    local parent = random.integer(random.boolean() and number - 1 or 0, number - 1)
    parents["e" .. number] = parent > 0 and "e" .. parent or nil
    local kind = random.one_of({ "custom", "label", "session_info", "weather" })
    return { type = kind, id = "e" .. number, parentId = parents["e" .. number] }
  end, 1, 25)
  entries = random.boolean() and random.shuffled(entries) or entries
  local ids = { entries[#entries].id }
  while parents[ids[1]] do
    table.insert(ids, 1, parents[ids[1]])
  end
  return entries, ids
end

local function amid_noise(entries)
  local lines = {}
  for _, each in ipairs(entries) do
    table.insert(lines, each)
    vim.list_extend(lines, random.list(NOISE, 0, 1))
  end
  return (content_of(lines):gsub("\n", random.one_of({ "\n", "\r\n" })))
end

spec.it("finds the branch in any order of entries", function()
  spec.for_all(function()
    local entries, ids = any_tree()
    return { content = amid_noise(entries), ids = ids }
  end, function(input)
    spec.equal((pick(input.content)), input.ids)
  end)
end)

-- Each gets the entries, the position of one on the branch, and the ids from that one to the leaf.
local FAULTS = {
  ["a missing leaf"] = function()
    return 'the leaf "lost" is missing', "lost"
  end,
  ["a missing parent"] = function(entries, victim)
    entries[victim].parentId = "lost"
    return ('the parent "lost" of the entry %q is missing'):format(entries[victim].id)
  end,
  ["a cycle"] = function(entries, victim, descendants)
    entries[victim].parentId = random.one_of(descendants)
    return ("the entry %q is its own ancestor"):format(entries[victim].parentId)
  end,
  ["a repeated id"] = function(entries)
    local twin = random.one_of(entries)
    table.insert(entries, random.integer(1, #entries + 1), twin)
    return ("the id %q is used twice"):format(twin.id)
  end,
  ["an invalid id"] = function(entries, victim)
    entries[victim].id = random.one_of({ vim.NIL, "", 7, false, { 1 } })
    return victim == #entries and "the last entry has " or ("the entry before %q has "):format(entries[victim + 1].id)
  end,
}

for name, spoil in vim.spairs(FAULTS) do
  spec.it("names the entry in a tree with " .. name, function()
    spec.for_all(function()
      local entries, ids = any_tree()
      local descendants = vim.list_slice(ids, random.integer(1, #ids))
      local victim = vim.iter(ipairs(entries)):find(function(_, each)
        return each.id == descendants[1]
      end)
      local problem, leaf = spoil(entries, victim, descendants)
      return { content = amid_noise(entries), leaf = leaf, problem = problem }
    end, function(input)
      local problem = pick(input.content, input.leaf)
      spec.equal(type(problem) == "string" and problem:sub(1, #input.problem) or problem, input.problem)
    end)
  end)
end
