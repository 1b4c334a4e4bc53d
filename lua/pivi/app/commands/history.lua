-- Subcommands that look back in a session, or go back.
local explain = require("pivi.pi.explain")
local notify = require("pivi.base.notify")
local registry = require("pivi.session.registry")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

local QUESTIONS = {
  fork = "Change a prompt and send it anew (files stay as they are)",
  rewind = "Rewind the conversation and the files to before a prompt",
}

---@param session pivi.Session
---@param action fun(tree?: pivi.Tree, task: pivi.Task) with no tree if Pi has ended
---@param ended fun(ok: boolean)
---@param file_alone? boolean
local function with_tree(session, action, ended, file_alone)
  tasks.start(session, "read the tree", function(task)
    action(require("pivi.features.history.tree").of(session, task, file_alone), task)
  end, ended)
end

---A message has room for one line of the cause, and is soon gone.
---@param session pivi.Session whose Pi has ended
---@return pivi.BranchPage? # none if it has left no words
local function page_of_cause(session)
  local log = session:is("exited") and session.last_child and explain.log_tail(session.last_child.log) or ""
  local function nothing() end
  local actions = setmetatable({}, {
    __index = function()
      return nothing
    end,
  })
  local lines = text.lines(log, { "Pi ended before it could read the session. Its last words:", "" })
  return log ~= "" and { lines = lines, cursor = 1, paint = nothing, actions = actions } or nil
end

---@param kind "tree"|"changes"
---@param page_of fun(session: pivi.Session, tree: pivi.Tree, task: pivi.Task): pivi.BranchPage|string
local function show_page(kind, page_of)
  local session = registry.running()
  if not session then
    return
  end
  local fill = require("pivi.features.history.page").open(kind)
  local file_alone = session.restore:file_suffices()
  local function read()
    with_tree(session, function(tree, task)
      fill(tree and page_of(session, tree, task) or page_of_cause(session))
    end, function(ok)
      if not ok then
        fill("the session could not be read; see :checkhealth pivi")
      end
    end, file_alone)
  end
  if file_alone then
    read()
  else
    -- With no Pi left, the reading ends at once.
    session:enqueue({ action = "command", run = read, dropped = read })
  end
end

---@param turn pivi.Turn
---@param gaps integer how many calls that a rewind to it would pass are not covered
---@return string
local function describe(turn, gaps)
  local files = require("pivi.workspace.checkpoints").count_files(turn.changes)
  return text.fit(text.one_line(turn.words), 60)
    .. (files > 0 and " · " .. text.count(files, "file") or "")
    .. (gaps > 0 and (" · %s not covered"):format(text.count(gaps, "call")) or "")
end

---@param session pivi.Session
---@param tree pivi.Tree
---@param kind "fork"|"rewind"
---@param wait pivi.Wait
---@return nil
local function pick_prompt(session, tree, kind, wait)
  local trees = require("pivi.features.history.tree")
  local prompts = trees.prompts(tree)
  if not prompts[1] then
    return wait:finish(function()
      notify.info("there is no earlier prompt")
    end)
  end
  local count_gaps = trees.gap_counter(tree)
  local function gaps_before(turn)
    return kind == "rewind" and count_gaps(tree.stages[turn.id]) or 0
  end
  local function format_item(turn)
    return describe(turn, gaps_before(turn))
  end
  wait:select(prompts, { prompt = QUESTIONS[kind], format_item = format_item }, function(turn)
    if not turn then
      return notify.info("cancelled; nothing was changed")
    end
    require("pivi.features.history.move").go(session, kind, turn.id, gaps_before(turn))
  end)
end

---@param kind "fork"|"rewind"
local function go_to_picked(kind)
  local session = registry.running()
  if not session then
    return
  end
  require("pivi.ui.waiting").for_pi(session, kind == "fork" and "Fork" or "Rewind", function(wait)
    if require("pivi.features.history.move").refused(session) then
      return wait:finish()
    end
    with_tree(session, function(tree)
      if tree then
        pick_prompt(session, tree, kind, wait)
      end
    end, function()
      wait:finish()
    end)
  end)
end

---@return integer # how many prompts the transcript has below the cursor; 0 from any other window
local function prompts_below()
  local session = registry.active()
  local transcript = session and views.of(session).transcript
  local count = 0
  if transcript and transcript.buf == vim.api.nvim_get_current_buf() then
    local conversation = transcript.conversation
    for index = (transcript:locate(vim.fn.line(".")) or conversation.last) + 1, conversation.last do
      count = count + (conversation.entries[index].kind == "user" and 1 or 0)
    end
  end
  return count
end

local function undo_rewind()
  local session = registry.running()
  if not session then
    return
  end
  local function undo()
    require("pivi.features.history.move").go(session, "undo")
  end
  -- During a restore the move itself goes into the queue, where the user can see and drop it.
  if session:is("restoring") then
    undo()
  else
    session:enqueue({ action = "command", run = undo })
  end
end

---A subcommand that takes one word, or none.
---@param name string
---@param word string
---@param run fun(given: boolean)
---@return pivi.Subcommand
local function with_word(name, word, run)
  return {
    argument = ("[%s]"):format(word),
    complete = function()
      return { word }
    end,
    run = function(argument)
      if argument ~= "" and argument:lower() ~= word then
        return notify.error(("usage: :Pi %s [%s]"):format(name, word))
      end
      run(argument ~= "")
    end,
  }
end

---@param call pivi.Call of the active session, with a summary of its changes
function M.show_changes_of(call)
  show_page("changes", function(session, tree, task)
    return require("pivi.features.history.changes_page").of_call(session, tree, call, task)
  end)
end

---@type table<string, pivi.Subcommand>
M.subcommands = {
  tree = {
    run = function()
      show_page("tree", require("pivi.features.history.tree_page").of)
    end,
  },
  fork = {
    run = function()
      go_to_picked("fork")
    end,
  },
  rewind = with_word("rewind", "undo", function(undo)
    if undo then
      undo_rewind()
    else
      go_to_picked("rewind")
    end
  end),
  changes = with_word("changes", "turn", function(one_turn)
    local below = one_turn and prompts_below()
    show_page("changes", function(session, tree, task)
      local turn = below and (require("pivi.features.history.tree").prompts(tree)[below + 1] or tree.turns[1]) or nil
      return require("pivi.features.history.changes_page").of(session, tree, turn, task)
    end)
  end),
}

return M
