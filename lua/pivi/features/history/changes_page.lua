-- The page of `:Pi changes`: the files that a turn or the session changed, and the diff of each.
local apply_plan = require("pivi.workspace.apply_plan")
local buffers = require("pivi.workspace.buffers")
local checkpoints = require("pivi.workspace.checkpoints")
local compare = require("pivi.ui.diff")
local edit = require("pivi.ui.tools.edit")
local entries = require("pivi.session.conversation.entries")
local merge = require("pivi.workspace.checkpoints.merge")
local notify = require("pivi.base.notify")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")
local trees = require("pivi.features.history.tree")

local M = {}

local BOUNDARY = "What shell commands changed is not shown."

---@class pivi.Section a file's diff on the page
---@field diff pivi.FileDiff
---@field listed integer its line in the list at the top
---@field heading integer the line above its diff
---@field name_bytes integer

---@param diff pivi.FileDiff
---@param fault? string
---@return string
local function outcome_of(diff, fault)
  return diff.lost and (fault or "no record of an edit")
    or ("+%d -%d%s"):format(diff.added, diff.removed, diff.created and "  new" or "")
end

---@param session pivi.Session
---@param title string
---@param diffs pivi.FileDiff[]
---@param fault? string
---@return string[] lines
---@return pivi.Section[] sections
local function lay_out(session, title, diffs, fault)
  local added = 0
  local removed = 0
  local widest = 0
  local names = {}
  for position, diff in ipairs(diffs) do
    names[position] = apply_plan.name(session.workspace, diff.path)
    added = added + diff.added
    removed = removed + diff.removed
    widest = math.min(math.max(widest, vim.api.nvim_strwidth(names[position])), 60)
  end
  local files = text.count(trees.count_files(diffs), "file")
  local lines = { ("%s · %s · +%d -%d"):format(title, files, added, removed), BOUNDARY, "" }
  local sections = {}
  for position, diff in ipairs(diffs) do
    local padding = (" "):rep(math.max(widest - vim.api.nvim_strwidth(names[position]), 0) + 2)
    lines[#lines + 1] = names[position] .. padding .. outcome_of(diff, fault)
    sections[position] = { diff = diff, listed = #lines, heading = #lines, name_bytes = #names[position] }
  end
  for position, section in ipairs(sections) do
    -- With one file, the list is its heading.
    if sections[2] and not section.diff.lost then
      vim.list_extend(lines, { "", names[position] .. "  " .. outcome_of(section.diff) })
      section.heading = #lines
    end
    vim.list_extend(lines, section.diff.lines)
  end
  return lines, sections
end

---@param canvas pivi.Canvas
---@param line integer
---@param words string
---@param section pivi.Section
local function paint_name(canvas, line, words, section)
  canvas:highlight(line, 0, section.name_bytes, "PiviPath")
  canvas:highlight(line, section.name_bytes, #words, section.diff.lost and "PiviFailed" or "PiviDim")
  local start, middle, stop = words:match("()%+%d+ ()%-%d+()", section.name_bytes + 1)
  if start then
    canvas:highlight(line, start - 1, middle - 2, "PiviAddedText", 110)
    canvas:highlight(line, middle - 1, stop - 1, "PiviRemovedText", 110)
  end
end

---@param canvas pivi.Canvas
---@param lines string[]
---@param sections pivi.Section[]
local function paint(canvas, lines, sections)
  canvas:highlight(1, 0, #lines[1], "PiviHeading")
  canvas:highlight(2, 0, #lines[2], "PiviDim")
  for _, section in ipairs(sections) do
    paint_name(canvas, section.listed, lines[section.listed], section)
    if section.heading ~= section.listed then
      paint_name(canvas, section.heading, lines[section.heading], section)
      canvas:fill(section.heading, "PiviCodeBlock")
    end
    local body = canvas:part(section.heading + 1, section.heading + #section.diff.lines)
    if body then
      edit.paint(body, entries.call(nil, "edit", { path = section.diff.path }))
    end
  end
end

---@param diff pivi.FileDiff
---@param line integer in the text that Pi left
---@return integer # where that is in the file's buffer now
local function line_now(diff, line)
  local buf = buffers.load(diff.path)
  local shift = 0
  for _, span in ipairs(buf and not diff.lost and merge.spans(diff.after, buffers.text(buf)) or {}) do
    shift = shift + (span.stop < line and #span.lines - (span.stop - span.start) or 0)
  end
  return math.max(line + shift, 1)
end

---@param session pivi.Session
---@param sections pivi.Section[]
---@return table<string, fun(line: integer, close: fun())>
local function actions_of(session, sections)
  ---@param act fun(diff: pivi.FileDiff, place: integer, close: fun())
  ---@return fun(line: integer, close: fun())
  local function on_file(act)
    return function(line, close)
      for _, section in ipairs(sections) do
        local diff = section.diff
        local offset = line - section.heading
        if line == section.listed or offset >= 0 and offset <= #diff.lines then
          local first_change = vim.iter(ipairs(diff.lines)):find(function(_, shown)
            return shown:find("^[+-]")
          end)
          return act(diff, diff.places[offset] or diff.places[first_change] or 1, close)
        end
      end
      notify.info("put the cursor on a file")
    end
  end
  ---@param step 1|-1
  ---@return fun(line: integer)
  local function jump(step)
    return function(line)
      local found = (step > 0 and vim.iter(sections) or vim.iter(sections):rev()):find(function(section)
        return not section.diff.lost and (section.heading - line) * step > 0
      end)
      if found then
        vim.cmd(("normal! %dGzt"):format(found.heading))
      end
    end
  end
  return {
    ["next-entry"] = jump(1),
    ["previous-entry"] = jump(-1),
    open = on_file(function(diff, place, close)
      close()
      source.open({ path = diff.path, line = line_now(diff, place) })
    end),
    diff = on_file(function(diff, place)
      local sides = { before = diff.before, after = merge.lines(diff.after), first_change = place }
      compare.side_by_side(diff.path, session.workspace.root, sides)
    end),
  }
end

---@param session pivi.Session
---@param tree pivi.Tree
---@param turn? pivi.Turn none for the whole session
---@param task pivi.Task
---@return pivi.BranchPage|string # or why there is none
function M.of(session, tree, turn, task)
  local diffs = checkpoints.compare(turn and turn.changes or trees.between(tree.stage), task.pause)
  if not diffs[1] then
    return ("Pi's edits changed no file in this %s"):format(turn and "turn" or "session")
  end
  local title = turn and ("Changes for “%s”"):format(text.fit(text.one_line(turn.words), 40))
    or "Changes in this session"
  local lines, sections = lay_out(session, title, diffs, tree.change_record.fault)
  return {
    lines = lines,
    cursor = sections[1].listed,
    actions = actions_of(session, sections),
    paint = function(canvas)
      paint(canvas, lines, sections)
    end,
  }
end

return M
