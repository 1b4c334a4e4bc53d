local edits = require("support.edits")
local hunks = require("pivi.workspace.hunks")
local random = require("support.random")
local spec = require("support.spec")

local function split(old, new)
  return vim.tbl_map(function(hunk)
    return { hunk.start, hunk.old, hunk.proposed }
  end, hunks.split(old, new))
end

local function decided(old, new, verdict)
  local list = hunks.split(old, new)
  for _, hunk in ipairs(list) do
    hunk.verdict = verdict
  end
  return list
end

local function outcome(list, old, new, current)
  hunks.locate(list, old, current)
  return hunks.compose(list, current, new)
end

spec.describe("split", function()
  spec.it("gives the lines above each hunk, its old lines and its new", function()
    spec.equal(split("a\nb\nc\n", "A\nb\nc\nd\n"), { { 0, { "a" }, { "A" } }, { 3, {}, { "d" } } })
    spec.equal(split("a\nb\nc\n", "a\nc\n"), { { 1, { "b" }, {} } })
  end)

  spec.it("makes one hunk of a file that is filled or emptied", function()
    spec.equal(split("", "a\n\nb\n"), { { 0, { "" }, { "a", "", "b" } } })
    spec.equal(split("a\n\nb\n", ""), { { 0, { "a", "", "b" }, {} } })
  end)

  spec.it("makes a hunk with no lines of a last newline", function()
    spec.equal(split("a\nb", "a\nb\n"), { { 2, {}, {} } })
  end)

  spec.it("bridges up to two lines that have no word", function()
    spec.equal(split("a\n}\n\nb\n", "A\n}\n\nB\nC\n"), { { 0, { "a", "}", "", "b" }, { "A", "}", "", "B", "C" } } })
    for between, count in pairs({ ["}"] = 1, ["}\n)\n]"] = 2, ["end"] = 2, ["}\n7"] = 2, ["日\n}"] = 2 }) do
      spec.equal(#split("a\n" .. between .. "\nb\n", "A\n" .. between .. "\nB\n"), count, between)
    end
  end)
end)

spec.describe("locate", function()
  local OLD = "a\nb\nc\nd\n"

  local function place(new, current)
    local list = hunks.split(OLD, new)
    hunks.locate(list, OLD, current)
    return { row = list[1].row, present = list[1].present, clash = list[1].clash }
  end

  spec.it("follows typing around a hunk", function()
    for current, row in pairs({
      ["x\ny\na\nb\nc\nd\n"] = 3,
      ["b\nc\nd\n"] = 0,
      ["a\nx\nb\nc\nd\n"] = 2,
      ["a\nb\nc\nx\nd\n"] = 1,
      ["A\nb\nc\nD\n"] = 1,
    }) do
      spec.equal(place("a\nB\nd\n", current), { row = row, present = { "b", "c" }, clash = false }, current)
    end
  end)

  spec.it("takes in all of the typing that reaches into a hunk", function()
    for current, expected in pairs({
      ["a\nb\nx\nc\nd\n"] = { row = 1, present = { "b", "x", "c" }, clash = true },
      ["a\nx\nc\nd\n"] = { row = 1, present = { "x", "c" }, clash = true },
      ["x\ny\nz\nc\nd\n"] = { row = 0, present = { "x", "y", "z", "c" }, clash = true },
      ["a\nb\nx\ny\nz\n"] = { row = 1, present = { "b", "x", "y", "z" }, clash = true },
      ["a\nd\n"] = { row = 1, present = {}, clash = true },
    }) do
      spec.equal(place("a\nB\nd\n", current), expected, current)
    end
  end)

  spec.it("puts new lines after those typed in the same place", function()
    spec.equal(place("a\nb\nnew\nc\nd\n", "a\nb\nx\nc\nd\n"), { row = 3, present = {}, clash = false })
  end)

  spec.it("ends a clash when the typing is undone", function()
    local list = decided(OLD, "a\nB\nd\n", "accepted")
    spec.equal(outcome(list, OLD, "a\nB\nd\n", "a\nx\nc\nd\n"), "a\nx\nc\nd\n")
    spec.truthy(hunks.waits(list[1]))
    spec.equal(outcome(list, OLD, "a\nB\nd\n", OLD), "a\nB\nd\n")
    spec.truthy(not hunks.waits(list[1]))
  end)

  spec.it("lets only one of two hunks replace typing that covers both", function()
    local new = "A\nb\nC\nd\n"
    for verdict, expected in pairs({ accepted = "A\nd\n", rejected = "C\nd\n" }) do
      local list = decided(OLD, new, "accepted")
      list[1].verdict = verdict
      list[1].agreed = { "x" }
      list[2].agreed = { "x" }
      spec.equal(outcome(list, OLD, new, "x\nd\n"), expected, "with the first " .. verdict)
      spec.equal(list[2].clash, verdict == "accepted")
    end
  end)
end)

spec.describe("compose", function()
  spec.it("makes the new text of all hunks, and the old of none", function()
    spec.for_all(function()
      return { old = edits.any_text(), new = edits.any_text() }
    end, function(texts)
      for verdict, expected in pairs({ accepted = texts.new, rejected = texts.old }) do
        spec.equal(outcome(decided(texts.old, texts.new, verdict), texts.old, texts.new, texts.old), expected, verdict)
      end
    end)
  end)

  spec.it("takes away nothing that the user typed", function()
    spec.for_all(function()
      local old = edits.any_text()
      return { old = old, new = edits.any_text(), current = edits.typed_into(old, "X") }
    end, function(texts)
      local text = outcome(decided(texts.old, texts.new, "accepted"), texts.old, texts.new, texts.current)
      spec.equal(edits.count(text, "X"), edits.count(texts.current, "X"), text)
    end)
  end)

  spec.it("makes just the accepted hunks, amid typing", function()
    spec.for_all(function()
      local input = { old = "", new = "", current = "", expected = "" }
      input.verdicts = random.list(function(number)
        local line = ("line %d\n"):format(number)
        local proposed = edits.any_change(line)
        local verdict = random.one_of({ "accepted", "rejected", "none" })
        local other = ("other %d\n"):format(number)
        local typed = random.boolean() and other or edits.any_change(other)
        local function with(first, second)
          return ("%sabove %s%sbelow %s"):format(first, line, second, line)
        end
        input.old = input.old .. with(line, other)
        input.new = input.new .. with(proposed, other)
        input.current = input.current .. with(line, typed)
        input.expected = input.expected .. with(verdict == "accepted" and proposed or line, typed)
        return verdict
      end, 1, 5)
      return input
    end, function(input)
      local list = hunks.split(input.old, input.new)
      spec.equal(#list, #input.verdicts)
      for position, verdict in ipairs(input.verdicts) do
        list[position].verdict = verdict ~= "none" and verdict or nil
      end
      spec.equal(outcome(list, input.old, input.new, input.current), input.expected)
    end)
  end)

  spec.it("puts in the user's version of a hunk", function()
    local list = decided("a\nb\n", "A\nb\n", "accepted")
    spec.equal(hunks.is_modified(list[1]), false)
    list[1].lines = { "mine", "too" }
    spec.equal(hunks.is_modified(list[1]), true)
    spec.equal(outcome(list, "a\nb\n", "A\nb\n", "a\nb\n"), "mine\ntoo\nb\n")
  end)

  spec.it("changes the last newline only with the last hunk", function()
    for taken, expected in ipairs({ "A\nb\nc", "a\nb\nC\n" }) do
      local list = decided("a\nb\nc", "A\nb\nC\n", "rejected")
      list[taken].verdict = "accepted"
      spec.equal(outcome(list, "a\nb\nc", "A\nb\nC\n", "a\nb\nc"), expected)
    end
  end)

  spec.it("keeps the newline of a line that was typed into a file that is emptied", function()
    spec.equal(outcome(decided("a\n", "", "accepted"), "a\n", "", "a\nx\n"), "x\n")
  end)
end)

spec.it("waits for a hunk with no verdict, and for an accepted one that clashes", function()
  for _, case in ipairs({
    { taken = false, waits = true },
    { verdict = "accepted", taken = true, waits = false },
    { verdict = "accepted", clash = true, taken = false, waits = true },
    { verdict = "rejected", taken = false, waits = false },
    { verdict = "rejected", clash = true, taken = false, waits = false },
  }) do
    spec.equal({ hunks.is_taken(case), hunks.waits(case) }, { case.taken, case.waits }, vim.inspect(case))
  end
end)
