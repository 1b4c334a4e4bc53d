-- The keys of a session's buffers and of reviews, and how any key is mapped and listed for `g?`.
local M = {}

---@class pivi.Key
---@field name string of its `<Plug>(pivi-NAME)` mapping
---@field keys table<string, string|string[]> default keys, with their modes
---@field description string
---@field when? fun(): boolean the default key keeps its usual meaning unless this holds

---@class pivi.SessionKey: pivi.Key
---@field run fun(session: pivi.Session) a key that is lent gets no session

---@param subcommand string
---@return fun()
local function command(subcommand)
  return function()
    require("pivi.app.commands").call(subcommand, "")
  end
end

---@param module string
---@param name string
---@param ... any
---@return fun(session: pivi.Session)
local function action(module, name, ...)
  local extra = { ... }
  return function(session)
    require(module)[name](session, unpack(extra))
  end
end

---@param line string as for `line()`
---@return fun(): boolean
local function on_line(line)
  return function()
    return vim.fn.pumvisible() == 0 and vim.fn.line(".") == (line == "$" and vim.fn.line("$") or 1)
  end
end

local MOTION, TYPING = { "n", "x", "o" }, { "n", "i" }
local close =
  { name = "close", keys = { q = "n" }, description = "Close the windows", run = action("pivi.ui.panel", "close") }
local list =
  { name = "keys", keys = { ["g?"] = "n" }, description = "List these keys", run = action("pivi.ui.keys", "list") }

---@param modes string|string[]
---@return pivi.SessionKey
local function answering(modes)
  return {
    name = "answer",
    keys = { ["<C-q>"] = modes },
    when = function()
      return require("pivi.features.extension_ui.dialogs").count() > 0
    end,
    description = "Open the oldest question",
    run = command("answer"),
  }
end

---@param name string
---@param keys table<string, string|string[]>
---@param description string
---@param act string in pivi.review.actions
---@param argument? any
---@return pivi.SessionKey
local function reviewing(name, keys, description, act, argument)
  local function run()
    require("pivi.features.review.actions")[act](argument)
  end
  return { name = name, keys = keys, description = description, run = run }
end

---@type table<"transcript"|"prompt"|"review"|"hunk"|"inline", pivi.SessionKey[]>
M.keys = {
  transcript = {
    {
      name = "next-entry",
      keys = { ["]]"] = MOTION },
      description = "Next entry",
      run = action("pivi.ui.transcript.motions", "jump", 1),
    },
    {
      name = "previous-entry",
      keys = { ["[["] = MOTION },
      description = "Previous entry",
      run = action("pivi.ui.transcript.motions", "jump", -1),
    },
    {
      name = "next-call",
      keys = { ["]t"] = MOTION },
      description = "Next tool call",
      run = action("pivi.ui.transcript.motions", "jump", 1, "call"),
    },
    {
      name = "previous-call",
      keys = { ["[t"] = MOTION },
      description = "Previous tool call",
      run = action("pivi.ui.transcript.motions", "jump", -1, "call"),
    },
    {
      name = "open",
      keys = { ["<CR>"] = "n" },
      description = "Open the entry's place",
      run = action("pivi.app.commands.inspect", "open_place"),
    },
    { name = "detail", keys = { K = "n" }, description = "Show arguments and result", run = command("detail") },
    { name = "diff", keys = { gd = "n" }, description = "Compare before and after an edit", run = command("diff") },
    { name = "output", keys = { go = "n" }, description = "Open the full output", run = command("output") },
    {
      name = "prompt",
      keys = { i = "n" },
      description = "Go to the prompt",
      run = action("pivi.ui.panel", "focus_prompt"),
    },
    answering("n"),
    close,
    list,
  },
  prompt = {
    {
      name = "send",
      keys = { ["<CR>"] = "n", ["<C-s>"] = TYPING },
      description = "Send; during a run, steer",
      run = action("pivi.app.commands.talk", "send_draft", "steer"),
    },
    {
      name = "follow-up",
      keys = { ["<M-CR>"] = TYPING },
      description = "Send when the run has ended",
      run = action("pivi.app.commands.talk", "send_draft", "followUp"),
    },
    { name = "abort", keys = { ["<C-c>"] = "n" }, description = "Abort the run", run = command("abort") },
    {
      name = "earlier",
      keys = { ["<Up>"] = TYPING },
      when = on_line("1"),
      description = "Recall an earlier prompt",
      run = action("pivi.session.draft.recall", "step", 1),
    },
    {
      name = "later",
      keys = { ["<Down>"] = TYPING },
      when = on_line("$"),
      description = "Recall a later prompt",
      run = action("pivi.session.draft.recall", "step", -1),
    },
    answering(TYPING),
    close,
    list,
  },
  review = {
    reviewing("accept", { ga = "n" }, "Accept the hunk", "accept"),
    reviewing("reject", { gx = "n" }, "Reject the hunk", "reject"),
    reviewing("explain", { gs = "n" }, "Reject the hunk, and say why", "explain"),
    reviewing("modify", { gm = "n" }, "Modify the hunk, or see all of it", "modify"),
    reviewing("accept-all", { gA = "n" }, "Accept every hunk that waits", "accept_all"),
    reviewing("reject-all", { gX = "n" }, "Reject every hunk that waits", "reject_all"),
    reviewing("next-hunk", { ["]c"] = "n" }, "Next hunk", "jump", 1),
    reviewing("previous-hunk", { ["[c"] = "n" }, "Previous hunk", "jump", -1),
    list,
  },
  hunk = {
    reviewing("send", { ["<C-s>"] = TYPING }, "Accept this text", "leave_draft", true),
    reviewing("close", { q = "n" }, "Keep this text, and decide later", "leave_draft", false),
    list,
  },
  inline = {
    {
      name = "abort",
      keys = { ["<C-c>"] = "n" },
      description = "Cancel the inline edit",
      run = function()
        require("pivi.features.inline").cancel(vim.api.nvim_get_current_buf())
      end,
    },
  },
}

local NOTES = {
  transcript = { "za zR zM", "Neovim's fold keys open and close entries" },
  review = { ":close", "Closing the file's window rejects every hunk that waits" },
}

---@param key pivi.Key
---@return string
function M.plug(key)
  return ("<Plug>(pivi-%s)"):format(key.name)
end

---@param buf integer
---@param key pivi.Key
---@param run fun()
---@param only_plug? boolean leaves the default keys out
function M.map(buf, key, run, only_plug)
  local plug = M.plug(key)
  vim.keymap.set({ "n", "x", "o", "i" }, plug, run, { buffer = buf, desc = key.description })
  for lhs, modes in pairs(only_plug and {} or key.keys) do
    local rhs = key.when and function()
      return key.when() and plug or lhs
    end
    vim.keymap.set(modes, lhs, rhs or plug, { buffer = buf, desc = key.description, expr = rhs ~= nil, nowait = true })
  end
end

---@param buf integer
---@param part "transcript"|"prompt"
---@param role string
function M.attach(buf, part, role)
  -- After a reload the keys are there already, as the user has changed them.
  local reloaded = vim.b[buf].pivi_part ~= nil
  vim.b[buf].pivi_part, vim.b[buf].pivi_role = part, role
  for _, key in ipairs(M.keys[part]) do
    M.map(buf, key, function()
      local session = require("pivi.session.registry").of_buffer(buf)
      if session then
        key.run(session)
      end
    end, reloaded)
  end
end

---Lists keys as they are mapped now in the current buffer.
---@param part string
---@param keys pivi.Key[]
---@param width integer of the keys' column
---@param note? [string, string] a last row, for what Neovim's own keys do there
function M.show(part, keys, width, note)
  local row, lines = (" %%-%ds %%s"):format(width), {}
  local mappings = vim.list_extend(vim.api.nvim_buf_get_keymap(0, "n"), vim.api.nvim_buf_get_keymap(0, "i"))
  for _, key in ipairs(keys) do
    local names = {}
    for _, mapping in ipairs(mappings) do
      if
        not vim.startswith(mapping.lhs, "<Plug>") and (mapping.rhs == M.plug(key) or mapping.desc == key.description)
      then
        names[mapping.lhs:gsub("^<C%-(%u)>$", function(letter)
          return ("<C-%s>"):format(letter:lower())
        end)] =
          true
      end
    end
    names = vim.tbl_keys(names)
    table.sort(names)
    lines[#lines + 1] = row:format(table.concat(names, " "), key.description)
  end
  lines[#lines + 1] = note and row:format(unpack(note))
  require("pivi.ui.viewer").float("Keys of the " .. part, lines)
end

---Lists the keys that the current buffer has from this table.
function M.list()
  local buf, lent = vim.api.nvim_get_current_buf(), require("pivi.ui.lent_keys")
  local part = lent.has(buf, "hunk") and "hunk" or lent.has(buf, "review") and "review" or vim.b.pivi_part
  M.show(part, M.keys[part], 13, NOTES[part])
end

return M
