local entries = require("pivi.session.conversation.entries")
local parts = require("pivi.ui.transcript.parts")
local random = require("support.random")
local shape = require("pivi.ui.transcript.shape")
local spec = require("support.spec")

local function call_of(name, state, output)
  local call = entries.call("id", name, { content = output })
  entries.answer_call(call, { content = output, details = name == "edit" and { diff = output } or nil }, state)
  return call
end

-- What a window shows below the call's own line: "⋯" for a fold, and "cut" for a line that is one.
local function rows_of(call)
  local lines = shape.lines(call)
  local folds, open = parts.folds(call, #lines, function()
    return vim.list_slice(lines, 2)
  end)
  local rows = {}
  local last = 0
  for _, fold in ipairs(open and {} or folds) do
    assert(fold.first > last and fold.last >= fold.first and fold.last <= #lines, "a fold is out of place")
    vim.list_extend(rows, lines, last + 1, fold.first - 1)
    rows[#rows + 1] = fold.cut and "cut" or "⋯"
    last = fold.last
  end
  return vim.list_slice(vim.list_extend(rows, lines, last + 1), 2)
end

spec.it("keeps any call within a few rows", function()
  local pieces = { "", "+1 a", "-2 b", " 3 c", "a.c:1: error: no", ("é"):rep(250), ("\1"):rep(200), ("x"):rep(5000) }
  spec.for_all(function()
    return {
      name = random.one_of({ "bash", "edit", "write", "nvim_rename", "other" }),
      state = random.one_of({ "running", "done", "failed" }),
      output = random.text(pieces, 0, 40, "\n"),
    }
  end, function(input)
    local rows = rows_of(call_of(input.name, input.state, input.output))
    spec.truthy(#rows <= 12, #rows .. " rows")
    spec.truthy(vim.fn.strdisplaywidth(table.concat(rows)) <= 640)
  end)
end)

spec.it("shows the new lines of a long diff beside the old", function()
  local diff = " 1 a\n 2 b\n" .. ("-3 old\n"):rep(20) .. ("+3 new\n"):rep(20)
  spec.equal(
    table.concat(rows_of(call_of("edit", "done", diff)), "|"),
    ("-3 old|"):rep(4) .. "⋯|" .. ("+3 new|"):rep(4) .. "⋯"
  )
end)

spec.it("shows only the last state of a progress bar", function()
  local output = "fetching\n 10%\r 50%\r\nunpacking 1\27[2K\27[1Gunpacking 2\r"
  spec.equal(rows_of(call_of("bash", "running", output)), { "fetching", " 50%", "unpacking 2" })
end)

spec.it("folds a command of the user's that has few lines, but long ones", function()
  local call = entries.shell("cat big", { exitCode = 0, output = ("x"):rep(5000) .. "\nend" })
  spec.equal(rows_of(call), { "cut", "end" })
end)

spec.it("shows the lines that a rename has changed", function()
  local result = "Renamed 2 places in 1 file:\na.lua:1:7: local sum\na.lua:2:8: return sum"
  spec.equal(rows_of(call_of("nvim_rename", "done", result)), { "a.lua:1:7: local sum", "a.lua:2:8: return sum" })
end)

spec.it("has no fold for Pi's line on how a command ended", function()
  for _, ending in ipairs({ "exited with code 1", "aborted", "timed out after 0.5 seconds" }) do
    local call = call_of("bash", "failed", "one\nCommand not found\n\n\nCommand " .. ending)
    spec.equal(rows_of(call), { "one", "Command not found" })
    spec.contains(shape.lines(call)[1], ending)
  end
  spec.equal(rows_of(call_of("bash", "failed", "Command aborted")), {})
  spec.equal(#shape.lines(call_of("bash", "done", "one\n\nCommand aborted")), 4)
end)
