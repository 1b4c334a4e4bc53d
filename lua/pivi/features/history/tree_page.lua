-- The page of `:Pi tree`: a line for each turn, on every branch.
local changes_page = require("pivi.features.history.changes_page")
local checkpoints = require("pivi.workspace.checkpoints")
local entries = require("pivi.session.conversation.entries")
local move = require("pivi.features.history.move")
local notify = require("pivi.base.notify")
local pages = require("pivi.features.history.page")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")
local viewer = require("pivi.ui.viewer")

local M = {}

local HERE = "  ◀ here"

---@class pivi.TreeRow
---@field turn pivi.Turn
---@field graph string the lines in front of it

---The child with the most turns goes straight on, and the others branch off before it.
---So the picture stays the same after a move, and its width grows with the logarithm of its length.
---@param tree pivi.Tree
---@param pause fun()
---@return pivi.TreeRow[] rows
---@return integer branches
local function lay_out(tree, pause)
  local weight = {}
  local main = {}
  local branches = 0
  for position = #tree.turns, 1, -1 do
    local turn = tree.turns[position]
    weight[turn] = 1
    branches = branches + (turn.children[1] and 0 or 1)
    for _, child in ipairs(turn.children) do
      weight[turn] = weight[turn] + weight[child]
      main[turn] = weight[child] >= (weight[main[turn]] or 0) and child or main[turn]
    end
  end
  local rows = {}
  local waiting = { { turn = tree.turns[1], graph = "", below = "" } }
  while waiting[1] do
    local row = table.remove(waiting)
    local turn = row.turn
    local below = row.below
    rows[#rows + 1] = row
    waiting[#waiting + 1] = main[turn] and { turn = main[turn], graph = below, below = below }
    for child in vim.iter(turn.children):rev() do
      waiting[#waiting + 1] = child ~= main[turn]
          and { turn = child, graph = below .. "├─", below = below .. "│ " }
        or nil
    end
    pause()
  end
  return rows, branches
end

---@param row pivi.TreeRow
---@param here boolean
---@param width integer
---@return [string, string?][] # the line's parts, with their colours
local function parts_of(row, here, width)
  local turn = row.turn
  local words = turn.parent and text.fit(text.one_line(turn.words), math.max(math.floor(width / 2), 20)) or "Start"
  local files = checkpoints.count_files(turn.changes)
  return {
    { row.graph, "PiviLineNumber" },
    { turn.active and "● " or "○ ", turn.active and "PiviUserSign" or "PiviDim" },
    { turn.label and ("[%s] "):format(text.one_line(turn.label, 40)) or "", "PiviWarning" },
    { words, turn.active and turn.prompt and "PiviStrong" or not turn.prompt and "PiviDim" or nil },
    { here and HERE or "", "PiviCurrent" },
    { files > 0 and "  ✎ " .. text.count(files, "file") or "", "PiviAddedText" },
    { checkpoints.gaps(turn.changes)[1] and "  not covered" or "", "PiviWarning" },
    { turn.answer and "  → " .. text.one_line(turn.answer) or "", "PiviDim" },
  }
end

---@param turn pivi.Turn
local function show_detail(turn)
  local lines = text.lines(turn.prompt and entries.authored(turn.prompt) or turn.words, { "Prompt" })
  vim.list_extend(lines, { "", "Last answer" })
  local headings = { 1, #lines }
  viewer.float("Turn", text.lines(turn.answer or "none", lines), headings)
end

---@param session pivi.Session
---@param tree pivi.Tree
---@param turn_at fun(line: integer): pivi.Turn?
---@return table<string, fun(line: integer, close: fun())>
local function actions_of(session, tree, turn_at)
  ---@param act fun(turn: pivi.Turn, close: fun())
  ---@param needs_prompt? boolean
  ---@return fun(line: integer, close: fun())
  local function on_turn(act, needs_prompt)
    return function(line, close)
      local turn = turn_at(line)
      if not turn or not turn.parent or needs_prompt and not turn.prompt then
        return notify.info("put the cursor on a prompt")
      end
      act(turn, close)
    end
  end
  ---@param kind pivi.MoveKind
  ---@param needs_prompt? boolean
  ---@return fun(line: integer, close: fun())
  local function moving(kind, needs_prompt)
    return on_turn(function(turn, close)
      if not move.refused(session) then
        close()
        move.go(session, kind, turn.id)
      end
    end, needs_prompt)
  end
  return {
    go = moving("go"),
    ["go-with-files"] = moving("go-with-files"),
    ["go-with-summary"] = moving("go-with-summary"),
    fork = moving("fork", true),
    rewind = moving("rewind", true),
    detail = on_turn(show_detail),
    diff = on_turn(function(turn)
      local fill = pages.open("changes")
      tasks.start(session, "changes", function(task)
        fill(changes_page.of(session, tree, turn, task))
      end)
    end),
  }
end

---@param session pivi.Session
---@param tree pivi.Tree
---@param task pivi.Task
---@return pivi.BranchPage|string # or why there is none
function M.of(session, tree, task)
  if not tree.turns[2] then
    return "this session has no prompt yet"
  end
  local rows, branches = lay_out(tree, task.pause)
  local title = ("%s · %s · %s"):format(
    text.one_line(tree.name or "Session", 60),
    text.count(#rows - 1, "turn"),
    text.count(branches, "branch", "branches")
  )
  local lines = { title, "" }
  local cursor = 1
  local width = vim.o.columns
  local above = #lines
  for position, row in ipairs(rows) do
    lines[above + position] = table.concat(vim.tbl_map(function(part)
      return part[1]
    end, parts_of(row, row.turn == tree.here, width)))
    cursor = row.turn == tree.here and above + position or cursor
    task.pause()
  end
  ---@param canvas pivi.Canvas
  local function paint(canvas)
    canvas:highlight(1, 0, #title, "PiviHeading")
    for line = math.max(canvas.from, above + 1), canvas.to do
      local row = rows[line - above]
      local column = 0
      for _, part in ipairs(parts_of(row, row.turn == tree.here, width)) do
        if part[2] and part[1] ~= "" then
          canvas:highlight(line, column, column + #part[1], part[2])
        end
        column = column + #part[1]
      end
      if row.turn.time and row.turn.parent then
        local age = ("  %s "):format(text.age(os.time() - row.turn.time))
        local cut = vim.api.nvim_strwidth(lines[line]) + #age >= width and "…" or ""
        canvas:mark(line, 0, {
          virt_text = { { cut, "PiviDim" }, { age, "PiviLineNumber" } },
          virt_text_pos = "right_align",
          hl_mode = "combine",
        })
      end
    end
  end
  local actions = actions_of(session, tree, function(line)
    return (rows[line - above] or {}).turn
  end)
  return { lines = lines, cursor = cursor, paint = paint, actions = actions }
end

return M
