-- The keys of the transcript and the prompt.
local commands = require("pivi.app.commands")
local inspect = require("pivi.app.commands.inspect")
local keys = require("pivi.ui.keys")
local motions = require("pivi.ui.transcript.motions")
local panel = require("pivi.ui.panel")
local paste_key = require("pivi.app.paste_key")
local questions = require("pivi.session.questions")
local talk = require("pivi.app.commands.talk")
local views = require("pivi.ui.views")

local M = {}

local MOTION = { "n", "x", "o" }
local AT_CURSOR = { "n", "x" }
local TYPING = { "n", "i" }

---@param subcommand string
---@return fun()
local function command(subcommand)
  return function()
    commands.call(subcommand, "")
  end
end

---@param act fun(session: pivi.Session, argument: any)
---@param argument? any
---@return fun() # acts on the session of the current buffer
local function in_session(act, argument)
  return function()
    local session = views.session_of(vim.api.nvim_get_current_buf())
    if session then
      act(session, argument)
    end
  end
end

---@param step 1|-1
---@param kind? string
---@return fun()
local function jump(step, kind)
  return in_session(function(session)
    motions.jump(views.of(session).transcript, step, kind)
  end)
end

---@param step 1|-1
---@return fun()
local function recall(step)
  return in_session(function(session)
    session.draft:recall(step)
  end)
end

---@param line string as for `line()`
---@return fun(): boolean
local function on_line(line)
  return function()
    return vim.fn.pumvisible() == 0 and vim.fn.line(".") == (line == "$" and vim.fn.line("$") or 1)
  end
end

local close = { name = "close", keys = { q = "n" }, description = "Close the windows", run = in_session(panel.close) }

---@param modes string|string[]
---@return pivi.BoundKey
local function answering(modes)
  return {
    name = "answer",
    keys = { ["<C-q>"] = modes },
    when = function()
      return questions.count() > 0
    end,
    description = "Open the oldest question",
    run = command("answer"),
  }
end

---@param name string
---@param letter string of Neovim's fold key
---@param description string
---@param open? boolean
---@return pivi.BoundKey
local function folding(name, letter, description, open)
  return {
    name = name,
    keys = { ["z" .. letter] = "n", ["z" .. letter:upper()] = "n" },
    when = motions.is_on_preview,
    description = description,
    run = function()
      motions.set_folds(open)
    end,
  }
end

---@type table<"transcript"|"prompt", pivi.KeySet>
M.sets = {
  transcript = keys.with_list("transcript", {
    {
      name = "next-entry",
      keys = { ["]]"] = MOTION },
      description = "Next entry",
      run = jump(1),
    },
    {
      name = "previous-entry",
      keys = { ["[["] = MOTION },
      description = "Previous entry",
      run = jump(-1),
    },
    {
      name = "next-call",
      keys = { ["]t"] = MOTION },
      description = "Next tool call",
      run = jump(1, "call"),
    },
    {
      name = "previous-call",
      keys = { ["[t"] = MOTION },
      description = "Previous tool call",
      run = jump(-1, "call"),
    },
    {
      name = "open",
      keys = { ["<CR>"] = "n" },
      description = "Open the place at the cursor, or the entry's",
      run = in_session(inspect.open_place),
    },
    {
      name = "open-file",
      keys = { gf = AT_CURSOR, gF = AT_CURSOR },
      description = "Open the file at the cursor",
      run = in_session(inspect.open_file),
    },
    {
      name = "open-split",
      keys = { ["<C-w>f"] = AT_CURSOR, ["<C-w>F"] = AT_CURSOR, ["<C-w><C-f>"] = AT_CURSOR },
      description = "The same, in a new window",
      run = in_session(inspect.open_file, "split"),
    },
    {
      name = "open-tab",
      keys = { ["<C-w>gf"] = AT_CURSOR, ["<C-w>gF"] = AT_CURSOR },
      description = "The same, in a new tab page",
      run = in_session(inspect.open_file, "tab"),
    },
    { name = "detail", keys = { K = "n" }, description = "Show arguments and result", run = command("detail") },
    { name = "diff", keys = { gd = "n" }, description = "Compare before and after an edit", run = command("diff") },
    { name = "output", keys = { go = "n" }, description = "Open the full output", run = command("output") },
    {
      name = "expand",
      -- Renderers name this, which is Pi's key for it.
      keys = { ["<C-o>"] = "n" },
      when = motions.is_on_rendering,
      description = "Expand or collapse what an extension draws",
      run = motions.set_folds,
    },
    folding("toggle", "a", "Open or close all of an entry"),
    folding("unfold", "o", "Open it", true),
    folding("fold", "c", "Close it", false),
    {
      name = "yank",
      keys = { gy = "n" },
      description = "Yank the code block, or the entry",
      run = in_session(function(session)
        require("pivi.ui.transcript.yank").at_cursor(views.of(session).transcript)
      end),
    },
    {
      name = "prompt",
      keys = { i = "n" },
      description = "Go to the prompt",
      run = in_session(panel.focus_prompt),
    },
    answering("n"),
    close,
  }, { "zR zM", "Open or close all entries" }),
  prompt = keys.with_list("prompt", {
    {
      name = "send",
      keys = { ["<CR>"] = "n", ["<C-s>"] = TYPING },
      description = "Send; during a run, steer",
      run = in_session(talk.send_draft, "steer"),
    },
    {
      name = "follow-up",
      keys = { ["<M-CR>"] = TYPING },
      description = "Send when the run has ended",
      run = in_session(talk.send_draft, "followUp"),
    },
    { name = "abort", keys = { ["<C-c>"] = "n" }, description = "Abort the run", run = command("abort") },
    {
      name = "earlier",
      keys = { ["<Up>"] = TYPING },
      when = on_line("1"),
      description = "Recall an earlier prompt",
      run = recall(1),
    },
    {
      name = "later",
      keys = { ["<Down>"] = TYPING },
      when = on_line("$"),
      description = "Recall a later prompt",
      run = recall(-1),
    },
    answering(TYPING),
    close,
  }, { "<Tab> <CR>", "In the menu: accept an item" }, { paste_key.key }),
}

---@param buf integer
---@param part "transcript"|"prompt"
---@param reloaded boolean the default keys are there already, as the user has changed them
function M.attach(buf, part, reloaded)
  for _, key in ipairs(M.sets[part].keys) do
    keys.map(buf, key, key.run, reloaded)
  end
end

return M
