-- The page of `:Pi changes`: the files that a call, a turn or the session changed, and the diff of each.
local actions = require("pivi.features.history.changes_actions")
local checkpoints = require("pivi.workspace.checkpoints")
local comments = require("pivi.features.history.comments")
local edit = require("pivi.ui.tools.edit")
local entries = require("pivi.session.conversation.entries")
local parts = require("pivi.workspace.checkpoints.parts")
local paths = require("pivi.base.paths")
local take_back = require("pivi.features.history.take_back")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")
local trees = require("pivi.features.history.tree")

local M = {}

local MAX_GAPS = 10
local TAKEN_BACK = { { "  taken back", "PiviWarning" } }

---@class pivi.Section a file's diff on the page
---@field diff pivi.FileDiff
---@field listed integer its line in the list at the top
---@field heading integer the line above its diff
---@field name_bytes integer

---@param diff pivi.FileDiff
---@param name_of fun(path: string): string
---@param fault? string
---@return string
local function outcome_of(diff, name_of, fault)
  if diff.lost then
    return fault or "no record of an edit"
  end
  local words = {
    (diff.hunks[1] or (diff.old or diff.new) and not (diff.from and diff.to))
        and ("+%d -%d"):format(diff.added, diff.removed)
      or nil,
  }
  if not (diff.from and diff.to) then
    words[#words + 1] = diff.to and "new" or "removed"
    words[#words + 1] = not (diff.old or diff.new) and parts.describe(diff.from or diff.to) or nil
  end
  for position, fact in ipairs(parts.facts(diff, name_of)) do
    words[#words + 1] = position == 1 and diff.origin and "renamed from " .. fact[1] or table.concat(fact, " → ")
  end
  return table.concat(words, "  ")
end

---@param gaps string[]
---@return string[]
local function gap_lines(gaps)
  local lines = vim.tbl_map(function(gap)
    return "Not covered: " .. gap
  end, vim.list_slice(gaps, 1, MAX_GAPS))
  lines[#lines + 1] = #gaps > MAX_GAPS and ("Not covered: %s"):format(text.count(#gaps - MAX_GAPS, "more call")) or nil
  return lines
end

---@param root string
---@param top string[] the title and the lines below it
---@param diffs pivi.FileDiff[]
---@param fault? string
---@return string[] lines
---@return pivi.Section[] sections
local function lay_out(root, top, diffs, fault)
  local function name_of(path)
    return paths.label(root, path)
  end
  local added = 0
  local removed = 0
  local widest = 0
  local names = {}
  local seen = {}
  for position, diff in ipairs(diffs) do
    names[position] = name_of(diff.path)
    seen[diff.path] = true
    added = added + diff.added
    removed = removed + diff.removed
    widest = math.min(math.max(widest, vim.api.nvim_strwidth(names[position])), 60)
  end
  local lines = vim.list_extend(vim.list_slice(top), { "" })
  local sections = {}
  lines[1] = ("%s · %s · +%d -%d"):format(top[1], text.count(vim.tbl_count(seen), "file"), added, removed)
  for position, diff in ipairs(diffs) do
    local padding = (" "):rep(math.max(widest - vim.api.nvim_strwidth(names[position]), 0) + 2)
    lines[#lines + 1] = names[position] .. padding .. outcome_of(diff, name_of, fault)
    sections[position] = { diff = diff, listed = #lines, heading = #lines, name_bytes = #names[position] }
  end
  for position, section in ipairs(sections) do
    -- With one file, the list is its heading.
    if sections[2] and section.diff.lines[1] then
      vim.list_extend(lines, { "", names[position] .. "  " .. outcome_of(section.diff, name_of) })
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
  local start, middle, stop = words:match("^ *()%+%d+ ()%-%d+()", section.name_bytes + 1)
  if start then
    canvas:highlight(line, start - 1, middle - 2, "PiviAddedText", 110)
    canvas:highlight(line, middle - 1, stop - 1, "PiviRemovedText", 110)
  end
end

---@param canvas pivi.Canvas
---@param section pivi.Section
---@param known table kept until the page is painted anew
local function paint_taken_back(canvas, section, known)
  known[section] = known[section] or take_back.tester(section.diff)
  local is_taken_back = known[section]
  if is_taken_back() then
    for line in pairs({ [section.listed] = true, [section.heading] = true }) do
      canvas:mark(line, 0, { virt_text = TAKEN_BACK })
    end
  end
  for _, hunk in ipairs(section.diff.hunks) do
    local part = canvas:part(section.heading + hunk.first, section.heading + hunk.last)
    if part and is_taken_back(hunk) then
      part:mark(1, 0, { virt_text = TAKEN_BACK })
      for number, line in part:each_line() do
        part:highlight(number, 0, #line, "PiviDim", 200)
        part:highlight(number, 0, line:find("^%+") and #line or 0, "PiviGhostOld", 200)
      end
    end
  end
end

---@param canvas pivi.Canvas
---@param section pivi.Section
---@param own pivi.Comments
local function paint_comments(canvas, section, own)
  for line = canvas.from, own.list[1] and canvas.to or 0 do
    local offset = line - section.heading
    local is_its = line == section.listed or offset >= 0 and offset <= #section.diff.lines
    local comment = is_its and own:find(actions.comment_key(section.diff, offset))
    if comment then
      canvas:mark(line, 0, { virt_lines = { { { "  ▸ " .. text.one_line(comment.words, 1000), "PiviPending" } } } })
    end
  end
end

---@param canvas pivi.Canvas
---@param lines string[]
---@param sections pivi.Section[]
---@param own pivi.Comments
---@param known table
local function paint(canvas, lines, sections, own, known)
  canvas:highlight(1, 0, #lines[1], "PiviHeading")
  if own.list[1] then
    canvas:mark(
      1,
      0,
      { virt_text = { { ("  %s: <C-s> sends"):format(text.count(#own.list, "comment")), "PiviPending" } } }
    )
  end
  for line = 2, (sections[1] and sections[1].listed or #lines + 1) - 2 do
    canvas:highlight(line, 0, #lines[line], "PiviWarning")
  end
  for _, section in ipairs(sections) do
    local last = section.heading + #section.diff.lines
    if canvas:part(section.listed, section.listed) or canvas:part(section.heading, last) then
      paint_name(canvas, section.listed, lines[section.listed], section)
      if section.heading ~= section.listed then
        paint_name(canvas, section.heading, lines[section.heading], section)
        canvas:fill(section.heading, "PiviCodeBlock")
      end
      local body = canvas:part(section.heading + 1, last)
      if body then
        edit.paint(body, entries.call(nil, "edit", { path = section.diff.path }))
      end
      paint_taken_back(canvas, section, known)
      paint_comments(canvas, section, own)
    end
  end
end

---@param session pivi.Session
---@param tree pivi.Tree
---@param title string
---@param changes pivi.Checkpoint[]
---@param task pivi.Task
---@return pivi.BranchPage?
local function page_of(session, tree, title, changes, task)
  local diffs, folders = checkpoints.compare(changes, task.pause)
  local gaps = gap_lines(checkpoints.gaps(changes))
  if not (diffs[1] or gaps[1]) then
    return nil
  end
  local lines, sections = lay_out(session.workspace.root, { title, unpack(gaps) }, diffs, tree.change_record.fault)
  return {
    lines = lines,
    cursor = sections[1] and sections[1].listed or 1,
    actions = actions.of(session, sections, folders),
    paint = function(canvas, known)
      paint(canvas, lines, sections, comments.of(session), known)
    end,
  }
end

---@param session pivi.Session
---@param tree pivi.Tree
---@param turn? pivi.Turn none for the whole session
---@param task pivi.Task
---@return pivi.BranchPage|string # or why there is none
function M.of(session, tree, turn, task)
  local title = turn and ("Changes for “%s”"):format(text.fit(text.one_line(turn.words), 40))
    or "Changes in this session"
  return page_of(session, tree, title, turn and turn.changes or trees.between(tree.stage), task)
    or ("Pi changed no file in this %s"):format(turn and "turn" or "session")
end

---@param session pivi.Session
---@param tree pivi.Tree
---@param call pivi.Call with a summary of its changes
---@param task pivi.Task
---@return pivi.BranchPage|string # or why there is none
function M.of_call(session, tree, call, task)
  local name, subject = tools.header(call)
  local title = "Changes by " .. text.fit(vim.trim(name .. " " .. subject), 60)
  return page_of(session, tree, title, trees.changes_of_call(tree, call), task) or "this call changed no file"
end

return M
