local edits = require("support.edits")
local merge = require("pivi.workspace.checkpoints.merge")
local random = require("support.random")
local spec = require("support.spec")

local function merged(from, to, current)
  local text, line = merge.apply(from, to, current)
  return text or "conflict at " .. line
end

-- Each case has the old text, the wanted one, the user's, and the result.
local function cases(name, list)
  spec.it(name, function()
    for what, case in vim.spairs(list) do
      spec.equal(merged(case[1], case[2], case[3]), case[4], what)
    end
  end)
end

cases("merges changes that touch", {
  ["neighbouring lines"] = { "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n" },
  ["a line added above a change"] = { "a\n", "A\n", "x\na\n", "x\nA\n" },
  ["a line added below a change"] = { "a\n", "A\n", "a\nx\n", "A\nx\n" },
  ["a wanted line above the user's change"] = { "a\n", "x\na\n", "A\n", "x\nA\n" },
  ["a wanted line below the user's change"] = { "a\n", "a\nx\n", "A\n", "A\nx\n" },
  ["a line added beside what goes"] = { "a\nb\nc\n", "a\nc\n", "a\nx\nb\ny\nc\n", "a\nx\ny\nc\n" },
  ["each removes a half"] = { "a\nb\n", "b\n", "a\n", "" },
  ["a text that was empty"] = { "a\n", "", "a\nx\n", "x\n" },
  ["the user removes an empty last line"] = { "a\n\n", "A\n\n", "a\n", "A\n" },
  ["only an empty line is left"] = { "a\n\nb\n", "\nb\n", "a\n\n", "\n" },
})

cases("makes a change that both made once", {
  ["the whole change"] = { "a\n", "A\n", "A\n", "A\n" },
  ["a changed line"] = { "a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n" },
  ["an added line"] = { "a\nb\n", "x\na\nb\n", "x\na\nB\n", "x\na\nB\n" },
  ["a removed line"] = { "a\nb\nc\n", "b\nC\n", "b\nc\n", "b\nC\n" },
})

cases("takes the last newline from whoever changed it", {
  ["a save adds it"] = { "a\nb", "a\nB", "a\nb\n", "a\nB\n" },
  ["the user removes it"] = { "a\nb\n", "A\nb\n", "a\nb", "A\nb" },
  ["it is wanted"] = { "a\nb", "a\nb\n", "A\nb", "A\nb\n" },
  ["it is not wanted"] = { "a\nb\n", "a\nb", "A\nb\n", "A\nb" },
  ["no one has it"] = { "a\nb", "A\nb", "a\nB", "A\nB" },
  ["an empty text counts as having it"] = { "a\n", "", "a\nx", "x" },
})

cases("names the user's line where changes meet", {
  ["the same line"] = { "a\nb\n", "a\nB\n", "x\na\nbb\n", "conflict at 3" },
  ["a line inside what goes"] = { "a\nb\nc\n", "c\n", "a\nx\nb\nc\n", "conflict at 2" },
  ["two additions in one place"] = { "a\nb\n", "a\nx\nb\n", "a\ny\nb\n", "conflict at 2" },
  ["a line that is gone"] = { "a\nb\nc\n", "a\nB\nc\n", "a\nc\n", "conflict at 2" },
  ["the middle of a long change"] = { "a\nb\nc\n", "a\nB\nc\n", "x\ny\nz\n", "conflict at 2" },
  ["the end of a change that shrank"] = { "a\nb\nc\nd\n", "a\nb\nc\nD\n", "x\ny\n", "conflict at 2" },
  ["a change that starts later"] = { "a\nb\nc\n", "x\n", "a\nb\nC\n", "conflict at 3" },
  ["the same text for fewer lines"] = { "a\nb\nc\n", "x\nc\n", "x\nb\nc\n", "conflict at 1" },
  ["the same text from a later line"] = { "a\nb\nc\n", "x\nc\n", "a\nx\nc\n", "conflict at 2" },
  ["both fill an empty text"] = { "", "a\n", "b\n", "conflict at 1" },
  ["the user emptied the text"] = { "a\nb\n", "a\nB\n", "", "conflict at 1" },
})

cases("does not guess", {
  ["which of two like lines went"] = { "a\n}\n}\nb\n", "a\n}\nb\n", "a\n}\nx\n}\nb\n", "conflict at 3" },
  ["whether a line is back, in another place"] = { "a\nb\n", "x\na\nb\n", "a\nb\nx\n", "conflict at 3" },
  ["whether a moved line is to stay deleted"] = { "a\nb\nx\n", "x\na\nb\n", "a\nb\n", "conflict at 3" },
  ["whether a line is to go that the user moved"] = { "a\nb\nx\n", "a\nb\n", "x\na\nb\n", "conflict at 1" },
  ["whether a line beside a change is one of its own"] = {
    "r\n}\nf\nz\nr\n}\n",
    "f\nr\n}\nz\nr\n}\n",
    "r\n}\nf\nr\nz\nr\n}\n",
    "conflict at 4",
  },
})

spec.it("keeps changes to different lines, and can take the wanted ones back", function()
  spec.for_all(function()
    local texts = { from = "", to = "", current = "", merged = "", disjoint = true }
    for number = 1, random.integer(1, 6) do
      local line = ("line %d\n"):format(number)
      local changed = random.integer(1, 5) == 1 and line or edits.any_change(line)
      local by = random.one_of({ "to", "current", "both" })
      texts.from = texts.from .. line .. "fixed " .. line
      texts.to = texts.to .. (by == "current" and line or changed) .. "fixed " .. line
      texts.current = texts.current .. (by == "to" and line or changed) .. "fixed " .. line
      texts.merged = texts.merged .. changed .. "fixed " .. line
      texts.disjoint = texts.disjoint and by ~= "both"
    end
    return texts
  end, function(texts)
    spec.equal(merged(texts.from, texts.to, texts.current), texts.merged)
    if texts.disjoint then
      spec.equal(merged(texts.to, texts.from, texts.merged), texts.current, "taken back")
    end
  end)
end)

spec.it("keeps changes to lines that follow each other", function()
  spec.for_all(function()
    local texts = { from = "", to = "", current = "", merged = "" }
    for number = 1, random.integer(1, 8) do
      local line = ("line %d\n"):format(number)
      local changed = random.one_of({ line, "", "new " .. line, "one " .. line .. "two " .. line })
      local by_user = random.boolean()
      texts.from = texts.from .. line
      texts.to = texts.to .. (by_user and line or changed)
      texts.current = texts.current .. (by_user and changed or line)
      texts.merged = texts.merged .. changed
    end
    return texts
  end, function(texts)
    spec.equal(merged(texts.from, texts.to, texts.current), texts.merged)
  end)
end)

spec.it("loses and repeats nothing that either side wrote", function()
  spec.for_all(function()
    local from = edits.any_text()
    return { from = from, to = edits.typed_into(from, "W"), current = edits.typed_into(from, "U") }
  end, function(texts)
    local text, line = merge.apply(texts.from, texts.to, texts.current)
    if text then
      spec.equal(edits.count(text, "W"), edits.count(texts.to, "W"), "the wanted marks in " .. text)
      spec.equal(edits.count(text, "U"), edits.count(texts.current, "U"), "the user's marks in " .. text)
    else
      spec.truthy(1 <= line and line <= #merge.lines(texts.current) + 1, line .. " is a line")
    end
  end)
end)

spec.it("gives the same whichever side is the user's", function()
  spec.for_all(function()
    return random.list(edits.any_text, 3, 3)
  end, function(texts)
    local from, one, other = unpack(texts)
    spec.equal((merge.apply(from, one, other)), (merge.apply(from, other, one)))
    spec.equal(merged(from, from, other), other, "with nothing wanted")
  end)
end)
