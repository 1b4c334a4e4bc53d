-- Makes a selection twice, and compares what pivi takes with what `y` does.
local selections = require("pivi.workspace.selection")
local targets = require("pivi.features.inline.target")

local case = ...

local function press(keys)
  vim.api.nvim_feedkeys(keys, "nx", false)
end

-- `y` fills up a block with spaces.
local function unpadded(lines)
  return (table.concat(lines, "\n"):gsub(" +\n", "\n"):gsub(" +$", ""))
end

local function visible(lines)
  return (table.concat(lines, "\n"):gsub("[ \t]", ""):gsub("\n+$", ""))
end

vim.cmd("enew! | only | 12vsplit")
vim.api.nvim_buf_set_lines(0, 0, -1, true, case.lines)
vim.o.virtualedit = case.virtualedit
vim.o.selection = case.selection
vim.o.linebreak = case.linebreak
local function select_again()
  press("\27gg0")
  -- One at a time, since a move that fails drops the keys after it.
  vim.tbl_map(press, vim.iter({ case.before, case.kind, case.moves }):flatten():totable())
end
local function take(max_lines)
  select_again()
  if not case.range then
    return selections.of({ range = 0 }, max_lines)
  end
  press("\27")
  return selections.of({ range = 2, line1 = vim.fn.line("'<"), line2 = vim.fn.line("'>"), args = "" }, max_lines)
end
select_again()
vim.fn.setreg('"', "")
press("y")
local yanked = vim.fn.getreg('"', 1, true)
local function check(what, got, want)
  assert(got == want, ("%s is %q, and y takes %q"):format(what, got, want))
end

local selection = take()
local rows = #selection.lines
-- A line's end is no line of its own.
local fitting = case.kind == "v" and #yanked == rows + 1 and yanked[#yanked] == "" and vim.list_slice(yanked, 1, rows)
  or yanked
check("the text", unpadded(selection.lines), unpadded(fitting))
check("the count of lines", tostring(selection.last[2] - selection.first[2] + 1), tostring(#fitting))
check("the first line", visible(take(1).lines), visible({ yanked[1] }))
local target = targets.of(selection)
check("the text to edit", visible(target.selection.lines), visible(yanked))
check(
  "an edit of nothing",
  table.concat(targets.fit(target, target.selection.lines), "\n"),
  table.concat(target.place.old, "\n")
)
