local advance = require("pivi.workspace.checkpoints.advance")
local random = require("support.random")
local spec = require("support.spec")
local states = require("support.states")

local file = states.file
local link = states.link
local CHANGED = " has changed since Pi's edit"
local NONE = false

-- Each case has the step's two states, the present one, and the result or the problem.
local function cases(name, list)
  spec.it(name, function()
    for what, case in vim.spairs(list) do
      local state, problem = advance.steps({ { from = case[1] or nil, to = case[2] or nil } }, case[3] or nil)
      spec.equal(problem or state or NONE, case[4], what)
    end
  end)
end

cases("gives a mode back, unless the user has set one", {
  ["only the mode"] = { file("a", 755), file("a", 644), file("a", 755), file("a", 644) },
  ["beside typing"] = { file("a\n", 755), file("a\n", 644), file("a\nx\n", 755), file("a\nx\n", 644) },
  ["the user's own"] = { file("A", 755), file("a", 644), file("A", 700), file("a", 700) },
  ["the user's, where Pi set none"] = { file("A", 644), file("a", 644), file("A", 600), file("a", 600) },
  ["after the bytes were restored"] = { file("A", 755), file("a", 644), file("a", 755), file("a", 644) },
  ["none was recorded"] = { file("A"), file("a"), file("A", 600), file("a", 600) },
  ["a folder's"] = { states.folder(700), states.folder(755), states.folder(700), states.folder(755) },
})

cases("creates and removes a file only if nothing of the user's is lost", {
  ["created"] = { NONE, file("a", 755), NONE, file("a", 755) },
  ["there already"] = { NONE, file("a"), file("a"), file("a") },
  ["another is there"] = { NONE, file("a"), file("b"), " is in the way of the file that Pi created" },
  ["removed"] = { file("a"), NONE, file("a"), NONE },
  ["removed already"] = { file("a"), NONE, NONE, NONE },
  ["saved with other line ends"] = { file("a\nb"), NONE, file("a\r\nb\r\n"), NONE },
  ["typed into"] = { file("a\n"), NONE, file("a\nx\n"), ":2" .. CHANGED },
  ["gone"] = { file("A"), file("a"), NONE, " is gone" },
})

cases("does not merge links, kinds or binary files", {
  ["a link"] = { link("B"), link("b"), link("B"), link("b") },
  ["a link that the user changed"] = { link("A\nb"), link("a\nb"), link("A\nc"), CHANGED },
  ["a link that was a file"] = { link("b"), file("a", 644), link("b"), file("a", 644) },
  ["a file that was a folder"] = { file("a"), states.folder(755), file("a"), states.folder(755) },
  ["typing in a file that was a link"] = { file("a\n"), link("b"), file("x\n"), ":1" .. CHANGED },
  ["the user's link with the file's bytes"] = { file("A"), file("a"), link("A"), CHANGED },
  ["the user's link in place of a new file"] = { file("a"), NONE, link("a"), CHANGED },
  ["the user's file in place of a new folder"] = { states.folder(755), NONE, file("x"), file("x") },
  ["binary"] = { file("\0A"), file("\0a"), file("\0A"), file("\0a") },
  ["binary, and changed"] = { file("\0A\nb\n"), file("\0a\nb\n"), file("\0A\nb\nx\n"), CHANGED },
  ["binary, and only its mode"] = { file("\0", 755), file("\0", 644), file("\0x", 755), file("\0x", 644) },
})

local function text_cases(name, list)
  cases(
    name,
    vim.tbl_map(function(case)
      return { file(case[1]), file(case[2]), file(case[3]), case.problem or file(case[4]) }
    end, list)
  )
end

text_cases("keeps typing in a file whose line ends differ", {
  ["Pi made it LF"] = { "A\nb\n", "a\r\nb\r\n", "A\nb\nx\n", "a\r\nb\r\nx\r\n" },
  ["the user made it CRLF"] = { "A\nb\n", "a\nb\n", "A\r\nb\r\nx\r\n", "a\r\nb\r\nx\r\n" },
  ["mixed"] = { "A\r\nb\nc\r\n", "a\r\nb\nc\r\n", "A\r\nb\nc\r\nx\n", "a\r\nb\nc\r\nx\n" },
  ["Pi mixed them"] = { "A\nb\r\n", "a\r\nb\r\n", "A\nb\r\nx\r\n", "a\r\nb\r\nx\r\n" },
  ["the user mixed them"] = { "A\r\nb\r\n", "a\r\nb\r\n", "A\r\nb\r\nx\n", "a\r\nb\r\nx\n" },
  ["it was empty"] = { "A\r\n", "", "A\r\nx\r\n", "x\r\n" },
  ["it had no line end"] = { "a\r\nB", "a", "x\r\na\r\nB", "x\r\na" },
  ["Pi left no line end"] = { "a", "a\r\nb", "x\na", "x\r\na\r\nb" },
  ["the user left none"] = { "a\r\nb", "x\r\na\r\nb", "a", "x\r\na" },
})

local utf16 = states.utf16
local RECODED = " has changed, and so has its encoding"

text_cases("keeps typing in a file whose encoding differs, or refuses", {
  ["Pi removed the last Latin-1 letter"] = { "A\nb\n", "\233\nb\n", "A\nb\nx\n", "\233\nb\nx\n" },
  ["the user typed the first"] = { "A\nb\n", "a\nb\n", "A\nb\n\233\n", "a\nb\n\233\n" },
  ["Pi dropped the mark"] = { "A\nb\n", "\239\187\191a\nb\n", "x\nA\nb\n", "\239\187\191x\na\nb\n" },
  ["Pi made it UTF-8"] = { "é\nb\n", "\233\nb\n", "é\nb\nx\n", problem = RECODED },
  ["UTF-8 typed where Latin-1 comes back"] = { "A\nb\n", "\233\nb\n", "A\nb\né\n", problem = RECODED },
  ["Pi made ASCII UTF-16"] = { utf16("A\nb\n"), "a\nb\n", utf16("A\nb\nx\n"), problem = RECODED },
  ["Pi made UTF-16 ASCII"] = { "A\nb\n", utf16("a\nb\n"), "A\nb\nx\n", problem = RECODED },
  ["Pi filled an empty file with UTF-16"] = { utf16("A\n"), "", utf16("A\nx\n"), utf16("x\n") },
})

spec.it("keeps typing, and every other byte, in any format", function()
  spec.for_all(function()
    local texts = { from = "", to = "", current = "", merged = "" }
    for number = 1, random.integer(1, 6) do
      local line = ("%s %d\n"):format(random.one_of({ "e", "\233" }), number)
      local changed = random.one_of({ "e", "\233" }) .. " new " .. line
      local by_user = random.boolean()
      texts.from = texts.from .. line
      texts.to = texts.to .. (by_user and line or changed)
      texts.current = texts.current .. (by_user and changed or line)
      texts.merged = texts.merged .. changed
    end
    return vim.tbl_map(file, vim.tbl_map(states.any_encoder(), texts))
  end, function(sides)
    spec.equal({ advance.steps({ sides }, sides.current) }, { sides.merged })
  end)
end)

spec.describe("several steps", function()
  local back = { { from = file("A\nx\nB\n"), to = file("A\nx\nb\n") }, { from = file("A\nb\n"), to = file("a\nb\n") } }

  spec.it("keep what the user typed between them", function()
    spec.equal(advance.steps(back, back[1].from), file("a\nx\nb\n"))
  end)

  spec.it("leave a file that the user has restored", function()
    spec.equal({ advance.steps(back, file("a\nb\n")) }, { file("a\nb\n") })
  end)

  spec.it("lose no typing that Pi itself has taken out again", function()
    local restored = { { from = file("a\nb\n"), to = file("A\nx\nb\n") }, back[2] }
    spec.equal({ advance.steps(restored, file("a\nb\n")) }, { file("a\nx\nb\n") })
    spec.equal({ advance.steps({ { to = file("A\nx\n") }, { from = file("A\n") } }) }, { nil, ":2" .. CHANGED })
  end)

  spec.it("give no state if a later one meets the user's line", function()
    spec.equal({ advance.steps(back, file("mine\nx\nB\n")) }, { nil, ":1" .. CHANGED })
  end)

  spec.it("do not miss a file that a later one creates", function()
    spec.equal(advance.steps({ { from = file("1"), to = file("2") }, { to = file("3") } }), file("3"))
  end)

  spec.it("make a file anew that something had removed between them", function()
    local list = { { from = file("1"), to = file("2") }, { to = file("3"), anew = true } }
    spec.equal({ advance.steps(list, file("1")) }, { file("3") })
  end)
end)
