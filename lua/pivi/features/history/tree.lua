-- A session as two trees: its turns, and the stages that its files went through.
-- They differ, since a move in the conversation may leave the files as they are.
local change_record = require("pivi.workspace.checkpoints.change_record")
local checkpoints = require("pivi.workspace.checkpoints")
local read = require("pivi.features.history.read")

local M = {}

---@class pivi.Stage the files after some changes
---@field parent? pivi.Stage
---@field depth integer
---@field changes pivi.Checkpoint[]
---@field gaps integer how many calls up to here are not covered

---@class pivi.Turn a prompt and what followed it, or whatever else starts a branch
---@field id? string of its first entry; the root has none
---@field last? string of its last
---@field parent? pivi.Turn
---@field children pivi.Turn[] oldest first
---@field prompt? any the content of the user's message
---@field words string
---@field answer? string the last one
---@field label? string
---@field time? number
---@field changes pivi.Checkpoint[]
---@field active? true it is on the way to the leaf

---@class pivi.Tree
---@field turns pivi.Turn[] the root, then each after its parent
---@field here pivi.Turn
---@field name? string the session's
---@field last? string the newest entry
---@field leaf? string
---@field stage pivi.Stage of the files now
---@field stages table<string, pivi.Stage> of the files at each entry's time
---@field rewinds pivi.Move[] the way back from each rewind that stands, oldest first
---@field change_record pivi.ChangeRecord

---@param tree pivi.Tree
---@param node pivi.Node
---@param previous? pivi.Node in file order
local function add_stage(tree, node, previous)
  local move = node.move or {}
  if node.changes then
    local gaps = tree.stage.gaps + #checkpoints.gaps(node.changes)
    tree.stage = { parent = tree.stage, depth = tree.stage.depth + 1, changes = node.changes, gaps = gaps }
  elseif previous and tree.stages[move.files] then
    tree.stage = tree.stages[move.files]
    if move.undo then
      table.remove(tree.rewinds)
    elseif tree.stages[move.from] then
      local rewound = type(move.rewound) == "table" and move.rewound or nil
      table.insert(tree.rewinds, { leaf = move.from, files = previous.id, rewound = rewound, undo = node.id })
    end
  end
  tree.stages[node.id] = tree.stage
end

---@param tree pivi.Tree
---@param node pivi.Node
---@param turn pivi.Turn its parent's
---@return pivi.Turn # its own
local function add_to_turn(tree, node, turn)
  if node.prompt or node.words and node.parent ~= turn.last then
    local parent = turn
    turn =
      { id = node.id, parent = parent, children = {}, changes = {}, prompt = node.prompt, words = node.words or "" }
    table.insert(parent.children, turn)
    table.insert(tree.turns, turn)
  elseif node.move or node.parent ~= turn.last then
    return turn
  end
  turn.last = node.id
  turn.time = node.time or turn.time
  turn.answer = node.answer or turn.answer
  vim.list_extend(turn.changes, node.changes or {})
  return turn
end

---@param session pivi.Session
---@param task pivi.Task
---@param file_alone? boolean Pi is not asked
---@return pivi.Tree? # nil if Pi has ended
function M.of(session, task, file_alone)
  local found = read.all(session, task, file_alone)
  if not found then
    return nil
  end
  local root = { children = {}, changes = {}, words = "" }
  local turn_of = {}
  local tree =
    { turns = { root }, stage = { depth = 0, changes = {}, gaps = 0 }, stages = {}, rewinds = {}, name = found.name }
  for position = #found.nodes, 1, -1 do
    local node = found.nodes[position]
    add_stage(tree, node, found.nodes[position + 1])
    -- A parent must come first, so no file can make a cycle here.
    turn_of[node.id] = add_to_turn(tree, node, turn_of[node.parent] or root)
    if node.label and turn_of[node.label.of] then
      turn_of[node.label.of].label = node.label.text
    end
    task.pause()
  end
  tree.here = turn_of[found.leaf] or root
  tree.change_record = found.change_record
  tree.last = (found.nodes[1] or {}).id
  tree.leaf = found.leaf
  local turn = tree.here
  while turn do
    turn.active = true
    turn = turn.parent
  end
  return tree
end

---@param tree pivi.Tree
---@return pivi.Turn[] # those of the active branch that start with a prompt, newest first
function M.prompts(tree)
  local list = {}
  local turn = tree.here
  while turn do
    list[#list + 1] = turn.prompt and turn or nil
    turn = turn.parent
  end
  return list
end

---@param stages pivi.Stage[] newest first
---@return pivi.Checkpoint[] # oldest first
local function changes_of(stages)
  local changes = {}
  for position = #stages, 1, -1 do
    vim.list_extend(changes, stages[position].changes)
  end
  return changes
end

---@param from pivi.Stage
---@param to? pivi.Stage none for the session's start
---@return pivi.Checkpoint[] undone what `from` has and `to` lacks, oldest first
---@return pivi.Checkpoint[] redone the other way round
function M.between(from, to)
  local undone = {}
  local redone = {}
  while from ~= to do
    if not to or from.depth >= to.depth then
      undone[#undone + 1] = from
      from = from.parent
    else
      redone[#redone + 1] = to
      to = to.parent
    end
  end
  return changes_of(undone), changes_of(redone)
end

---@param tree pivi.Tree
---@return fun(stage: pivi.Stage): integer # how many calls on the way there are not covered
function M.gap_counter(tree)
  local behind = {}
  local stage = tree.stage
  while stage do
    behind[stage] = true
    stage = stage.parent
  end
  return function(goal)
    local shared = goal
    while not behind[shared] do
      shared = shared.parent --[[@as pivi.Stage]]
    end
    return tree.stage.gaps + goal.gaps - 2 * shared.gaps
  end
end

---Of calls with the same id, it is the one that ended nearest to the time in its summary.
---@param tree pivi.Tree
---@param call pivi.Call
---@return pivi.Checkpoint[] # oldest first
function M.changes_of_call(tree, call)
  local nearest = { distance = math.huge, changes = {} }
  local seen = {}
  for _, stage in pairs(tree.stages) do
    local own = vim.tbl_filter(function(change)
      return change.call ~= nil and change_record.outermost(change.call) == call.id
    end, not seen[stage] and stage.changes or {})
    seen[stage] = true
    local distance = own[1] and math.abs(own[#own].at - call.changes.at) or math.huge
    nearest = distance < nearest.distance and { distance = distance, changes = own } or nearest
  end
  return nearest.changes
end

return M
