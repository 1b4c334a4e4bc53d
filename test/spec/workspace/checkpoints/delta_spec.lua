local deltas = require("pivi.workspace.checkpoints.delta")
local json = require("pivi.base.json")
local random = require("support.random")
local spec = require("support.spec")

local function any_text()
  return random.text({ "", "a", "b", "c\r", "é", "\255", '"\\', "\0" }, 0, 8, "\n")
end

spec.it("gives the new text after it was stored", function()
  spec.for_all(function()
    local long = ("x"):rep(random.one_of({ 0, 0, 2000 }))
    return { old = any_text() .. long .. any_text(), new = any_text() .. long .. any_text(), base64 = random.boolean() }
  end, function(texts)
    local stored = vim.json.encode(deltas.between(texts.old, texts.new, texts.base64))
    spec.equal(deltas.apply(texts.old, json.decode(stored), texts.base64), texts.new, stored)
  end)
end)

-- Records on users' disks hold these, so their meaning cannot change.
spec.it("counts the bytes to keep and to drop, in whole lines", function()
  for what, case in
    vim.spairs({
      ["no change"] = { old = "a\n", new = "a\n", delta = {} },
      ["a changed line"] = { old = "é\nb\nc\n", new = "é\nBB\nc\n", delta = { { 3, 2, "BB\n" } } },
      ["two changes"] = { old = "a\nb\nc\nd\n", new = "b\nc\nx\nd\n", delta = { { 0, 2, "" }, { 4, 0, "x\n" } } },
      ["a last newline is added"] = { old = "a", new = "a\n", delta = { { 2, 0, "\n" } } },
      ["a last newline is removed"] = { old = "a\n", new = "a", delta = { { 2, 1, "" } } },
      ["from nothing"] = { old = "", new = "a\n", delta = { { 0, 0, "a\n" } } },
      ["to nothing"] = { old = "a", new = "", delta = { { 0, 2, "\n" } } },
    })
  do
    spec.equal(deltas.between(case.old, case.new), case.delta, what)
    spec.equal(deltas.apply(case.old, case.delta), case.new, what)
  end
end)

spec.it("grows with the edit and not with the file", function()
  local half = table.concat(vim.fn.range(1, 5000), "\n") .. "\n"
  spec.equal(deltas.between(half .. "old\n" .. half, half .. "new\n" .. half), { { #half, 4, "new\n" } })
end)

spec.it("narrows a change in a long line to its bytes", function()
  local half = ("x"):rep(1000)
  spec.equal(deltas.between(half .. "old" .. half, half .. "newer" .. half), { { 1000, 3, "newer" } })
end)

spec.it("refuses what is no delta", function()
  for _, stored in ipairs({ "null", "1", '"x"', "[1]", "[[]]", '[["0",0,""]]', '[[0,"0",""]]', '[[0,0,""],[0,0,7]]' }) do
    spec.equal(deltas.apply("a\n", json.decode(stored)), nil, stored)
  end
  spec.equal(deltas.apply("a\n", { { 0, 0, "no Base64!" } }, true), nil)
end)
