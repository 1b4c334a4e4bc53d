local checkpoints = require("pivi.workspace.checkpoints")
local parts = require("pivi.workspace.checkpoints.parts")
local random = require("support.random")
local spec = require("support.spec")
local states = require("support.states")

local file = states.file

local function diff_of(from, to)
  return checkpoints.compare_steps({ { path = "/a", from = from, to = to } }, function() end)[1]
end

local function new_lines(hunk)
  return hunk.lines
end

local function old_lines() end

local function first_only(hunk)
  return hunk.start == 0 and hunk.lines or nil
end

spec.it("gives the new file from all parts, and the old one from none", function()
  spec.for_all(function()
    return random.list(function(side)
      local text = random.text({ "a", "b", "\233 ", "" }, 0, 5, "\n") .. random.one_of({ "", "\n" })
      return file(states.any_encoder()(text), ({ 644, 755 })[side])
    end, 2, 2)
  end, function(sides)
    local diff = diff_of(unpack(sides))
    spec.equal(parts.compose(diff, new_lines, true), sides[2], "all")
    spec.equal(parts.compose(diff, old_lines, false), sides[1], "none")
  end)
end)

spec.it("takes any choice of hunks, in the file's format", function()
  spec.for_all(function()
    local texts = { old = "", new = "", chosen = "" }
    for number = 1, random.integer(1, 5) do
      local verdict = random.one_of({ "take", "leave" })
      local old = ("\233 %d\nfixed %d\n"):format(number, number)
      local new = verdict .. " " .. old
      texts.old = texts.old .. old
      texts.new = texts.new .. new
      texts.chosen = texts.chosen .. (verdict == "take" and new or old)
    end
    return vim.tbl_map(file, vim.tbl_map(states.any_encoder(), texts))
  end, function(sides)
    local composed = parts.compose(diff_of(sides.old, sides.new), function(hunk)
      return vim.startswith(hunk.lines[1], "take") and hunk.lines or nil
    end, random.boolean())
    spec.equal(composed, sides.chosen)
  end)
end)

spec.it("takes the mode, the line ends and the last newline apart from the hunks", function()
  local diff = diff_of(file("a\nb\nc", 644), file("A\r\nb\r\nC\r\n", 755))
  spec.equal(parts.compose(diff, first_only, false), file("A\nb\nc", 644))
  spec.equal(parts.compose(diff, old_lines, true), file("a\r\nb\r\nc\r\n", 755))
  local facts = { { "LF", "CRLF" }, { "no last newline", "a last newline" }, { "mode 644", "mode 755" } }
  spec.equal(parts.facts(diff, tostring), facts)
end)

spec.it("takes from the other side what one does not show of the format", function()
  spec.equal(parts.compose(diff_of(file(""), file("a\r\nb\r\n")), new_lines, false), file("a\r\nb\r\n"))
  spec.equal(parts.compose(diff_of(file("a\n"), file("\233\n")), new_lines, false), file("\233\n"))
end)

spec.it("gives no file whose encoding cannot hold the lines", function()
  local diff = diff_of(file("a\n\233\n"), file("日\né\n"))
  spec.equal(parts.compose(diff, first_only, false), nil)
  spec.equal(parts.compose(diff, first_only, true), file("日\né\n"))
end)

spec.it("makes a new file of the user's own lines", function()
  local composed = parts.compose(diff_of(nil, file("a\r\n", 755)), function()
    return { "mine", "too" }
  end, true)
  spec.equal(composed, file("mine\r\ntoo\r\n", 755))
end)
