-- Moves a session to another place in its tree: the conversation alone, or together with the files.
local apply_plan = require("pivi.workspace.apply_plan")
local attention = require("pivi.ui.attention")
local buffers = require("pivi.workspace.buffers")
local checkpoints = require("pivi.workspace.checkpoints")
local entries = require("pivi.session.conversation.entries")
local fit_plan = require("pivi.workspace.fit_plan")
local lifecycle = require("pivi.session.lifecycle")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local paths = require("pivi.base.paths")
local read = require("pivi.features.history.read")
local report = require("pivi.features.history.report")
local scroll = require("pivi.ui.transcript.scroll")
local slash = require("pivi.session.slash")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")
local trees = require("pivi.features.history.tree")
local views = require("pivi.ui.views")
local waiting = require("pivi.ui.waiting")

local M = {}

---@class pivi.Move
---@field leaf string the entry to go on from, or with `prompt` the one to go back before
---@field prompt? any that entry's content, which goes to the draft
---@field files? string the entry at whose time the files are wanted
---@field undo? string the entry of the rewind that it takes back
---@field rewound? pivi.Rewound what this rewind, or the one that is undone, did
---@field undoable? boolean the record has all that this rewind did
---@field gaps? string[] the calls on the files' way that are not covered
---@field summarize? true the model is to sum up the branch that is left

---@param session pivi.Session
---@return boolean # true after a message
function M.refused(session)
  local now, refusal = session:may_start("ask_for_move")
  if refusal then
    notify.warn(refusal)
  end
  return not now
end

---@param tree pivi.Tree
---@param move pivi.Move with files
---@return pivi.Checkpoint[]? undone nil if the record lacks the rewind that is to be undone
---@return pivi.Checkpoint[] redone
local function way_of(tree, move)
  if not move.rewound then
    return trees.between(tree.stage, tree.stages[move.files])
  end
  local made = checkpoints.of_rewind(tree.change_record, move.rewound)
  return made and vim.list_extend(made, (trees.between(tree.stage, tree.stages[move.undo]))), {}
end

---@param session pivi.Session
---@param tree pivi.Tree
---@param move pivi.Move
---@param task pivi.Task
---@return pivi.Journal? journal of the files that have moved; none after a problem
---@return string[]? problems
---@return string[]? stuck why files could not be put back as they were
local function move_files(session, tree, move, task)
  local workspace = session.workspace
  local undone, redone = way_of(tree, move)
  if not undone then
    return nil, { tree.change_record.fault or "no whole record of that rewind" }
  end
  local plan = checkpoints.plan(undone, redone, task.pause)
  local problems = {}
  for _, file in ipairs(plan) do
    local cause = tree.change_record.fault or "no whole record"
    problems[#problems + 1] = file.lost and ("%s: %s"):format(paths.label(workspace.root, file.path), cause) or nil
  end
  if problems[1] then
    return nil, problems
  end
  local changes
  changes, problems = fit_plan.changes(workspace.root, plan, move.undo and fit_plan.passed_by(plan) or nil)
  if problems[1] then
    return nil, problems
  end
  move.rewound = nil
  if not move.undo then
    move.rewound, move.undoable = checkpoints.take_rewind(workspace, changes)
  end
  local place = { file = session.info.file, last = tree.last, leaf = tree.leaf, pid = (session.child or {}).pid }
  local journal, problem, stuck = apply_plan.begin(workspace, changes, place)
  return journal, { problem }, stuck
end

---Pi's answer to a command does not say what came of it, but the companion stores an entry once it has moved.
---@param session pivi.Session
---@param move pivi.Move
---@param tree pivi.Tree
---@param task pivi.Task
---@return string? problem
---@return true? astray Pi has moved all the same, in its memory alone
local function move_conversation(session, move, tree, task)
  local known = vim.iter(session.info.commands):any(function(command)
    return command.name == slash.MOVE
  end)
  if not known then
    return ("Pi lacks pivi's command /%s"):format(slash.MOVE)
  end
  local note = { files = move.files, undo = move.undo and true, rewound = move.rewound }
  local wanted = { leaf = move.leaf, before = move.prompt ~= nil, summarize = move.summarize }
  wanted.note = move.files and note
  local response = task.ask({ type = "prompt", message = ("/%s %s"):format(slash.MOVE, vim.json.encode(wanted)) })
  response = response.success and task.ask({ type = "get_entries", since = tree.last }) or response
  -- A Pi that has ended may have moved first, and the next one starts from its file.
  local added = response.success and vim.iter(response.data.entries):rev():totable()
    or read.stored_after(session.info.file, tree.last, task)
  local moved = read.shows_move(added, tree.leaf)
  if moved then
    -- Another entry may have been stored with no note of the companion's, which an undo needs.
    move.undoable = move.undoable and moved == "noted"
    return nil
  elseif not response.success then
    return tostring(response.error)
  elseif response.data.leafId ~= (added[1] and added[1].id or tree.leaf) then
    return "the session's file could not be written", true
  end
  return move.summarize and "no summary was made" or "an extension kept Pi where it was"
end

---@param session pivi.Session
---@param move pivi.Move
---@param tree pivi.Tree from before the move
---@param done pivi.FileChange[]
local function arrive(session, move, tree, done)
  session.draft:reopen(move.prompt)
  if session:is("ready") then
    session.restore:check()
  end
  local function tell()
    local undone, redone = trees.between(tree.stage, tree.stages[move.leaf])
    local apart = checkpoints.count_files(vim.list_extend(undone, redone))
    if move.files then
      report.of_rewind(session, move, done)
    elseif apart > 0 then
      local words = "Only the conversation moved. Pi's changes to %s stay as they were."
      session.live.conversation:append(entries.notice("warning", words:format(text.count(apart, "file"))))
    end
    scroll.follow_again(views.of(session).transcript)
  end
  session:enqueue({ action = "notice", run = tell })
end

---A save as Neovim leaves would write text that the user has discarded, or that a swap file is to keep. The
---journal then has the next start put the files back.
---@param done pivi.FileChange[]
---@return boolean
local function must_leave_files(done)
  local function has_unsaved_text(file)
    local buf = buffers.find(file.path)
    return buf and vim.bo[buf].modified
  end
  return vim.v.exiting ~= vim.NIL and (vim.v.exiting ~= 0 or vim.iter(done):any(has_unsaved_text))
end

---The files go first, since only they can refuse for a reason that the user must look into.
---@param session pivi.Session
---@param move pivi.Move
---@param tree pivi.Tree
---@param task pivi.Task
---@return boolean arrived
local function carry_out(session, move, tree, task)
  local journal, problems, stuck
  if move.files then
    journal, problems, stuck = move_files(session, tree, move, task)
    if not journal then
      report.of_failure(session, move, problems --[[@as string[] ]], stuck or {}, true)
      return false
    end
  end
  local problem, astray = move_conversation(session, move, tree, task)
  if not problem then
    if journal then
      journal:close()
    end
    arrive(session, move, tree, journal and journal.changes or {})
  elseif journal and must_leave_files(journal.changes) then
    journal:leave()
  else
    stuck = journal and apply_plan.take_back(journal) or {}
    if astray then
      session.outbox:return_unsent()
      lifecycle.reread(session)
    end
    report.of_failure(session, move, { problem }, stuck, false)
  end
  return not problem
end

---@alias pivi.MoveKind "go"|"go-with-files"|"go-with-summary"|"fork"|"rewind"|"undo"

---@param tree pivi.Tree
---@param kind pivi.MoveKind
---@param id? string of a turn
---@return pivi.Move? move
---@return string? refusal
local function move_for(tree, kind, id)
  local turn = vim.iter(tree.turns):find(function(candidate)
    return candidate.id == id
  end)
  if kind == "undo" then
    return tree.rewinds[#tree.rewinds], "there is no rewind to undo"
  elseif not turn then
    return nil, "that prompt is not in this session any more"
  elseif kind == "fork" or kind == "rewind" then
    return { leaf = turn.id, prompt = turn.prompt, files = kind == "rewind" and turn.id or nil }
  end
  return {
    leaf = turn.last,
    files = kind == "go-with-files" and turn.last or nil,
    summarize = kind == "go-with-summary" or nil,
  }
end

---@param session pivi.Session
---@param gaps string[]
---@param go_on fun()
---@return nil
local function ask_about(session, gaps, go_on)
  local more = gaps[2] and (" and %s"):format(text.count(#gaps - 1, "more call")) or ""
  local uncovered = ("Not covered: %s%s."):format(gaps[1], more)
  if not attention.awaits(session) then
    -- The user has gone on typing, and a picker would take those keys.
    return session.notices:add("warning", "nothing moved; ask again to rewind the rest. " .. uncovered)
  end
  local options = { prompt = uncovered .. " Rewind the rest?" }
  waiting.open("Rewind"):select({ "Rewind the rest", "Cancel" }, options, function(_, choice)
    if choice ~= 1 then
      return notify.info("cancelled; nothing was changed")
    end
    go_on()
  end)
end

---Messages wait until the move has ended. If it fails they go back to the prompt, being meant for another place.
---@param session pivi.Session
---@param kind pivi.MoveKind
---@param turn? string
---@param told integer
local function start(session, kind, turn, told)
  session.notices:forget()
  local finish = session:begin("moving")
  local badges = views.of(session).badges
  badges[slash.MOVE] = kind == "go-with-summary" and "summarizing" or nil
  session:changed()
  local child = session.child
  local arrived = false
  tasks.start(session, "move", function(task)
    -- The tree that the user chose from may be old by now.
    local tree = trees.of(session, task)
    if session:is("exited") then
      -- A message would take the place of the one with the cause.
      return
    elseif not tree or session.child ~= child or session:is("busy") then
      return notify.warn("Pi has ended, or begun a run; nothing moved")
    end
    local move, refusal = move_for(tree, kind, turn)
    if not move then
      return notify.warn(refusal --[[@as string]])
    end
    move.gaps = {}
    if move.files then
      local undone, redone = way_of(tree, move)
      move.gaps = checkpoints.gaps(vim.list_extend(undone or {}, redone))
    end
    if #move.gaps > told then
      return ask_about(session, move.gaps, function()
        M.go(session, kind, turn, #move.gaps)
      end)
    end
    arrived = carry_out(session, move, tree, task)
  end, function()
    badges[slash.MOVE] = nil
    if not arrived and session.child == child then
      session.outbox:return_unsent()
    end
    finish()
  end)
end

---@param session pivi.Session
---@param kind pivi.MoveKind
---@param turn? string its id
---@param told? integer how many calls on the way the user knows not to be covered
function M.go(session, kind, turn, told)
  if M.refused(session) then
    return
  end
  -- At once, so that keys which are typed for the prompt do not go to a file.
  if kind == "fork" or kind == "rewind" then
    panel.focus_prompt(session)
  else
    panel.show(session)
  end
  attention.sent_to(session)
  session:enqueue({
    action = "move",
    run = function()
      start(session, kind, turn, told or 0)
    end,
    refused = function(refusal)
      notify.warn(refusal)
      session.outbox:return_unsent()
    end,
    dropped = function()
      notify.warn("the waiting move is dropped; nothing moved")
    end,
  })
  session:changed()
end

return M
