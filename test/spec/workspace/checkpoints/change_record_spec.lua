local change_record = require("pivi.workspace.checkpoints.change_record")
local checkpoints = require("pivi.workspace.checkpoints")
local random = require("support.random")
local spec = require("support.spec")
local states = require("support.states")
local stores = require("pivi.workspace.checkpoints.store")

local file = states.file

local function pause() end

local function new_store()
  return stores.new(function()
    return "s", false
  end)
end

local function steps_in(store)
  return vim.tbl_map(function(change)
    return change_record.step(change, pause) or "damaged"
  end, change_record.read(store, pause).calls.call)
end

spec.it("gives any states back, in whatever order they are asked for", function()
  spec.for_all(function()
    local last
    return random.list(function()
      local step = { from = random.boolean() and last or states.any(), to = states.any() }
      last = step.to
      return { path = random.one_of({ "/a", "/\255\n" }), step = step }
    end, 1, 8)
  end, function(history)
    local store = new_store()
    for number, change in ipairs(history) do
      -- As after a restart.
      store.written = number ~= 5 and store.written or nil
      assert(change_record.add_step(store, "call", change.path, change.step))
    end
    local record = change_record.read(store, pause)
    spec.equal({ record.fault, #record.calls.call }, { nil, #history })
    for _, change in ipairs(random.shuffled(record.calls.call)) do
      spec.equal({ path = change.path, step = change_record.step(change, pause) }, history[change.number])
    end
  end)
end)

spec.it("tells a binary file from its Base64", function()
  local list =
    { { to = file("\0a") }, { to = file(vim.base64.encode("\0a")) }, { from = file("\0a"), to = file("\0b") } }
  local store = new_store()
  for number, step in ipairs(list) do
    change_record.add_step(store, "call", number == 2 and "/base64" or "/binary", step)
  end
  spec.equal(steps_in(store), list)
end)

spec.it("grows with the change and not with the file", function()
  for what, separator in
    vim.spairs({ text = "\n", binary = "\0\n", ["one line"] = ",", ["binary with no line"] = "\0" })
  do
    local half = table.concat(vim.fn.range(1, 5000), separator) .. separator
    local function state(middle, mode)
      return file(half .. middle .. separator .. half, mode)
    end
    local list = {
      { to = state("first") },
      { from = state("first"), to = state("second") },
      { from = state("typed"), to = state("third") },
      { from = state("third", 644), to = state("third", 755) },
      { from = state("third") },
    }
    local store = new_store()
    for number, step in ipairs(list) do
      local size = stores.size(store)
      change_record.add_step(store, "call", "/a", step)
      spec.truthy(number == 1 or stores.size(store) - size < 400, ("%s, change %d is short"):format(what, number))
    end
    spec.truthy(vim.deep_equal(steps_in(store), list), what .. " comes back")
  end
end)

spec.it("files a nested call under the outermost, and an ending apart", function()
  local store = new_store()
  change_record.add_step(store, "call/1/2", "/a", { to = file("a") })
  change_record.add_ending(store, "call/1", { "too large" })
  local changes, gaps = checkpoints.of_call(change_record.read(store, pause), "call", 0)
  spec.equal({ #changes, changes[1].path, gaps }, { 1, "/a", { "too large" } })
end)

spec.it("names a later format, and reads the lines around it", function()
  local store = new_store()
  stores.append(store, '{"format":3,"call":"call","at":1,"path":"/a"}')
  change_record.add_step(store, "call", "/a", { to = file("a") })
  spec.equal(change_record.read(store, pause).fault, "the record has format 3, which this pivi cannot read")
  spec.equal(steps_in(store), { { to = file("a") } })
end)

local SOUND = '"call":"c","at":1,"path":"p","before":"x","after":"x","base":"x","lead":[],"edit":[]'
local STARTS = { '{"format":1,', '{"format":2,"from":{"kind":"file"},"to":{"kind":"file"},', '{"format":2,' }
local FIELDS = "format call at path from to before after base lead edit base64 gaps form hid gave folders created removed"
  .. " earlier bytes lost format_1 number"
local VALUES = { "1", '"x"', "null", "true", "false", "{}", '[[0,0,"x"]]', '[[-5,1e999,"x"],3]', "[[0.5,1,null]]" }
vim.list_extend(VALUES, { '{"kind":"folder"}', '{"kind":"link","mode":"x"}', '{"fileformat":"x"}', '{"mode":1}' })

local function any_line()
  if random.integer(1, 5) == 1 then
    return random.one_of(VALUES)
  end
  local odd_members = random.text(function()
    return (',"%s":%s'):format(random.one_of(vim.split(FIELDS, " ")), random.one_of(VALUES))
  end, 0, 3)
  return random.one_of(STARTS) .. SOUND .. odd_members .. "}"
end

spec.it("reads any lines, and believes no bytes that differ from their digest", function()
  spec.for_all(function()
    return random.list(any_line, 1, 6)
  end, function(lines)
    local store = new_store()
    for _, line in ipairs(lines) do
      stores.append(store, line)
    end
    for _, changes in pairs(change_record.read(store, pause).calls) do
      checkpoints.compare(changes, pause)
      for _, planned in ipairs(checkpoints.plan(changes, {}, pause)) do
        for _, step in ipairs(planned.steps) do
          spec.equal({ (step.from or step.to).kind, (step.to or step.from).kind }, { "folder", "folder" })
        end
      end
    end
  end)
end)
