-- Subcommands that look back in a session, or go back.
local notify = require("pivi.notify")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.scheduler")
local text = require("pivi.text")

local M = {}

---@param action fun(session: pivi.Session)
---@return nil
local function when_ready(action)
  if not registry.live()[1] then
    return notify.info("no session is running")
  end
  local session = registry.ensure()
  if session then
    session:when_ready(function()
      action(session)
    end)
  end
end

---@param session pivi.Session
---@param action fun(tree: pivi.Tree, task: pivi.Task)
local function with_tree(session, action)
  require("pivi.branches.task").start(session, "read the tree", function(task)
    local tree = require("pivi.branches.tree").of(session, task)
    if tree then
      action(tree, task)
    end
  end)
end

---@param turn pivi.Turn
---@return string
local function describe(turn)
  local files = require("pivi.branches.tree").count_files(turn.changes)
  return text.fit(text.one_line(turn.words), 60) .. (files > 0 and " · " .. text.count(files, "file") or "")
end

---@param title string
---@param kind "fork"|"rewind"
local function go_to_picked(title, kind)
  local move = require("pivi.branches.move")
  when_ready(function(session)
    if move.refused(session) then
      return
    end
    with_tree(session, function(tree)
      local prompts = require("pivi.branches.tree").prompts(tree)
      if not prompts[1] then
        return notify.info("there is no earlier prompt")
      end
      scheduler.outside(function()
        vim.ui.select(prompts, { prompt = title, format_item = describe }, function(turn)
          if not turn then
            return notify.info("cancelled; nothing was changed")
          end
          move.go(session, kind, turn.id)
        end)
      end)
    end)
  end)
end

---@return integer # how many prompts the transcript has below the cursor; 0 from any other window
local function prompts_below()
  local transcript, count = (registry.active() or {}).transcript, 0
  if transcript and transcript.buf == vim.api.nvim_get_current_buf() then
    local conversation = transcript.conversation
    for index = (transcript:locate(vim.fn.line(".")) or conversation.last) + 1, conversation.last do
      count = count + (conversation.entries[index].kind == "user" and 1 or 0)
    end
  end
  return count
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

---@type table<string, pivi.Subcommand>
M.subcommands = {
  tree = {
    run = function()
      when_ready(function(session)
        with_tree(session, function(tree, task)
          require("pivi.branches.tree_page").show(session, tree, task)
        end)
      end)
    end,
  },
  fork = {
    run = function()
      go_to_picked("Change a prompt and send it anew (files stay as they are)", "fork")
    end,
  },
  rewind = with_word("rewind", "undo", function(undo)
    if undo then
      when_ready(function(session)
        require("pivi.branches.move").go(session, "undo")
      end)
    else
      go_to_picked("Rewind to before a prompt (shell side effects are not undone)", "rewind")
    end
  end),
  changes = with_word("changes", "turn", function(one_turn)
    local below = one_turn and prompts_below()
    when_ready(function(session)
      with_tree(session, function(tree, task)
        local turn = below and (require("pivi.branches.tree").prompts(tree)[below + 1] or tree.turns[1]) or nil
        require("pivi.branches.changes_page").show(session, tree, turn, task)
      end)
    end)
  end),
}

return M
