-- Moves a session to another place in its tree: the conversation alone, or together with the files.
local apply_plan = require("pivi.workspace.apply_plan")
local attention = require("pivi.ui.attention")
local buffers = require("pivi.workspace.buffers")
local checkpoints = require("pivi.workspace.checkpoints")
local entries = require("pivi.session.conversation.entries")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local read = require("pivi.features.history.read")
local report = require("pivi.features.history.report")
local scroll = require("pivi.ui.transcript.scroll")
local slash = require("pivi.session.slash")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")
local trees = require("pivi.features.history.tree")
local views = require("pivi.ui.views")

local M = {}

---@class pivi.Move
---@field leaf string the entry to go on from, or with `prompt` the one to go back before
---@field prompt? any that entry's content, which goes to the draft
---@field files? string the entry at whose time the files are wanted
---@field undo? string the entry of the rewind that it takes back
---@field rewound? pivi.Rewound what this rewind, or the one that is undone, did
---@field undoable? boolean the record has all that this rewind did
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

---@param session pivi.Session
---@param tree pivi.Tree
---@param move pivi.Move
---@param task pivi.Task
---@return pivi.FileSteps[] done
---@return string[] problems
local function move_files(session, tree, move, task)
  local undone, redone = trees.between(tree.stage, tree.stages[move.files])
  if move.rewound then
    local made = checkpoints.of_rewind(tree.change_record, move.rewound)
    local since = trees.between(tree.stage, tree.stages[move.undo])
    if not made then
      return {}, { tree.change_record.fault or "no whole record of that rewind" }
    end
    undone = vim.list_extend(made, since)
    redone = {}
  end
  local plan = checkpoints.plan(tree.change_record, undone, redone, task.pause)
  local problems = {}
  for _, file in ipairs(plan.files) do
    local cause = tree.change_record.fault or "no whole record"
    problems[#problems + 1] = file.lost and ("%s: %s"):format(apply_plan.name(session.workspace, file.path), cause)
      or nil
  end
  if problems[1] then
    return {}, problems
  end
  local done
  done, problems = apply_plan.run(session.workspace, plan)
  move.rewound = nil
  if not (move.undo or problems[1]) then
    move.rewound, move.undoable = checkpoints.take_rewind(session.workspace, done)
  end
  return done, problems
end

---@param added table[] the newest first
---@param leaf? string
---@return boolean # whether one of them is on another branch than the leaf's
local function branches_off(added, leaf)
  return vim.iter(ipairs(added)):any(function(position, stored)
    local previous = added[position + 1]
    return stored.parentId ~= (previous and previous.id or leaf)
  end)
end

---Pi's answer to a command does not say what came of it, but the companion stores an entry once it has moved.
---@param session pivi.Session
---@param move pivi.Move
---@param tree pivi.Tree
---@param task pivi.Task
---@return string? problem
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
  local added = response.success and response.data.entries or read.stored_after(session.info.file, tree.last, task)
  local moved = vim.iter(added):any(function(stored)
    return stored.customType == slash.MOVE and stored.data.from ~= nil
  end)
  if moved then
    return nil
  elseif response.exited and branches_off(added, tree.leaf) then
    -- Another extension stored its entry first, and an undo needs the companion's.
    move.undoable = false
    return nil
  elseif not response.success then
    return tostring(response.error)
  end
  return move.summarize and "no summary was made" or "an extension kept Pi where it was"
end

---@param session pivi.Session
---@param move pivi.Move
---@param tree pivi.Tree from before the move
---@param done pivi.FileSteps[]
local function arrive(session, move, tree, done)
  if move.files then
    apply_plan.remove_folders((trees.between(tree.stage, tree.stages[move.files])))
  end
  session.draft:reopen(move.prompt)
  if session:is("ready") then
    session.restore:check()
  end
  local function tell()
    local undone, redone = trees.between(tree.stage, tree.stages[move.leaf])
    local apart = trees.count_files(vim.list_extend(undone, redone))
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

---A save as Neovim leaves would write text that the user has discarded, or that a swap file is to keep.
---@param done pivi.FileSteps[]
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
  local done = {}
  local problems = {}
  if move.files then
    done, problems = move_files(session, tree, move, task)
  end
  local by_file = problems[1] ~= nil
  problems[1] = problems[1] or move_conversation(session, move, tree, task)
  if problems[1] then
    if not must_leave_files(done) then
      report.of_failure(
        session,
        move,
        problems,
        apply_plan.take_back(session.workspace, done, tree.change_record.removed_formats),
        by_file
      )
    end
    return false
  end
  arrive(session, move, tree, done)
  return true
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

---Messages wait until the move has ended. If it fails they go back to the prompt, being meant for another place.
---@param session pivi.Session
---@param kind pivi.MoveKind
---@param turn? string
local function start(session, kind, turn)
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
    if not tree or session.child ~= child or session:is("busy") then
      return notify.warn("Pi has ended, or begun a run; nothing moved")
    end
    local move, refusal = move_for(tree, kind, turn)
    if not move then
      return notify.warn(refusal --[[@as string]])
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
function M.go(session, kind, turn)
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
      start(session, kind, turn)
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
