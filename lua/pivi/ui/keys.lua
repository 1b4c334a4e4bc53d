-- Every key. The mappings and the `g?` list both come from this table.
local M = {}

---@class pivi.Key
---@field name string of its `<Plug>(pivi-NAME)` mapping
---@field keys table<string, string|string[]> default keys, with their modes
---@field description string
---@field run fun(session: pivi.Session) a key that is lent gets no session
---@field when? fun(): boolean the default key keeps its usual meaning unless this holds

---@param subcommand string
---@return fun()
local function command(subcommand)
  return function()
    require("pivi.commands").call(subcommand, "")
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

---@param name string
---@param keys table<string, string|string[]>
---@param description string
---@param act string in pivi.review.actions
---@param argument? any
---@return pivi.Key
local function reviewing(name, keys, description, act, argument)
  local function run()
    require("pivi.review.actions")[act](argument)
  end
  return { name = name, keys = keys, description = description, run = run }
end

---@type table<"transcript"|"prompt"|"review"|"hunk"|"inline", pivi.Key[]>
M.keys = {
  transcript = {
    {
      name = "next-entry",
      keys = { ["]]"] = MOTION },
      description = "Next entry",
      run = action("pivi.ui.motions", "jump", 1),
    },
    {
      name = "previous-entry",
      keys = { ["[["] = MOTION },
      description = "Previous entry",
      run = action("pivi.ui.motions", "jump", -1),
    },
    {
      name = "next-call",
      keys = { ["]t"] = MOTION },
      description = "Next tool call",
      run = action("pivi.ui.motions", "jump", 1, "call"),
    },
    {
      name = "previous-call",
      keys = { ["[t"] = MOTION },
      description = "Previous tool call",
      run = action("pivi.ui.motions", "jump", -1, "call"),
    },
    {
      name = "open",
      keys = { ["<CR>"] = "n" },
      description = "Open the entry's place",
      run = action("pivi.commands.inspect", "open_place"),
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
    close,
    list,
  },
  prompt = {
    {
      name = "send",
      keys = { ["<CR>"] = "n", ["<C-s>"] = TYPING },
      description = "Send; during a run, steer",
      run = action("pivi.commands.talk", "send_draft", "steer"),
    },
    {
      name = "follow-up",
      keys = { ["<M-CR>"] = TYPING },
      description = "Send when the run has ended",
      run = action("pivi.commands.talk", "send_draft", "followUp"),
    },
    { name = "abort", keys = { ["<C-c>"] = "n" }, description = "Abort the run", run = command("abort") },
    {
      name = "earlier",
      keys = { ["<Up>"] = TYPING },
      when = on_line("1"),
      description = "Recall an earlier prompt",
      run = action("pivi.ui.recall", "step", 1),
    },
    {
      name = "later",
      keys = { ["<Down>"] = TYPING },
      when = on_line("$"),
      description = "Recall a later prompt",
      run = action("pivi.ui.recall", "step", -1),
    },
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
        require("pivi.inline").cancel(vim.api.nvim_get_current_buf())
      end,
    },
  },
}

---@param key pivi.Key
---@return string
local function plug(key)
  return ("<Plug>(pivi-%s)"):format(key.name)
end

---@param buf integer
---@param part "transcript"|"prompt"
---@param role "work"|"help"
function M.attach(buf, part, role)
  -- After a reload the keys are there already, as the user has changed them.
  local fresh = vim.b[buf].pivi_part == nil
  vim.b[buf].pivi_part, vim.b[buf].pivi_role = part, role
  for _, key in ipairs(M.keys[part]) do
    vim.keymap.set({ "n", "x", "o", "i" }, plug(key), function()
      local session = require("pivi.session.registry").of_buffer(buf)
      if session then
        key.run(session)
      end
    end, { buffer = buf, desc = key.description })
    for lhs, modes in pairs(fresh and key.keys or {}) do
      local rhs = key.when and function()
        return key.when() and plug(key) or lhs
      end
      vim.keymap.set(
        modes,
        lhs,
        rhs or plug(key),
        { buffer = buf, desc = key.description, expr = rhs ~= nil, nowait = true }
      )
    end
  end
end

---@class pivi.LentMapping
---@field mode string
---@field lhs string
---@field rhs string|function
---@field description string
---@field covered? table the buffer's own, as from maparg()

---For each buffer, the parts whose keys it has on loan, and how many hold each.
---@type table<integer, table<string, {holders: integer, mappings: pivi.LentMapping[]}>>
local loans = {}

---@param part string
---@return pivi.LentMapping[]
local function mappings_of(part)
  local mappings = {}
  for _, key in ipairs(M.keys[part]) do
    for lhs, modes in pairs(vim.tbl_extend("error", key.keys, { [plug(key)] = TYPING })) do
      for mode in vim.iter({ modes }):flatten() do
        local rhs = key.keys[lhs] and plug(key) or key.run
        mappings[#mappings + 1] = { mode = mode, lhs = lhs, rhs = rhs, description = key.description }
      end
    end
  end
  return mappings
end

---@param mapping pivi.LentMapping
---@return boolean # whether the current buffer still has it
local function stands(mapping)
  local present = vim.fn.maparg(mapping.lhs, mapping.mode, false, true)
  return present.buffer == 1 and present.desc == mapping.description
end

---@param mapping pivi.LentMapping
local function cover(mapping)
  local own = vim.fn.maparg(mapping.lhs, mapping.mode, false, true)
  mapping.covered = own.buffer == 1 and own or nil
  vim.keymap.set(mapping.mode, mapping.lhs, mapping.rhs, { buffer = 0, desc = mapping.description, nowait = true })
end

---@param mapping pivi.LentMapping
local function uncover(mapping)
  if stands(mapping) then
    vim.keymap.del(mapping.mode, mapping.lhs, { buffer = 0 })
    vim.tbl_map(vim.fn.mapset, { mapping.covered })
  end
end

---@param buf integer
---@param mappings pivi.LentMapping[]
---@param act fun(mapping: pivi.LentMapping) runs with that buffer as the current one
local function for_each(buf, mappings, act)
  vim.api.nvim_buf_call(buf, function()
    vim.iter(mappings):each(act)
  end)
end

---Gives a buffer, which may be the user's, the keys of a part for a while.
---@param buf integer
---@param part "review"|"hunk"|"inline"
---@return fun() give_back
function M.lend(buf, part)
  loans[buf] = loans[buf] or {}
  local loan = loans[buf][part] or { holders = 0, mappings = mappings_of(part) }
  if loan.holders == 0 then
    for_each(buf, loan.mappings, cover)
  end
  loans[buf][part], loan.holders = loan, loan.holders + 1
  return function()
    loan.holders = loan.holders - 1
    if loan.holders == 0 then
      loans[buf][part] = nil
      loans[buf] = next(loans[buf]) and loans[buf] or nil
      if vim.api.nvim_buf_is_valid(buf) then
        for_each(buf, loan.mappings, uncover)
      end
    end
  end
end

---Covers what has been mapped over lent keys since, as by a language server's `on_attach`.
---@param buf integer
---@param part "review" on loan to it
function M.renew(buf, part)
  for_each(buf, loans[buf][part].mappings, function(mapping)
    if not stands(mapping) then
      cover(mapping)
    end
  end)
end

---Lists the current buffer's keys as they are mapped now.
function M.list()
  local lent, lines = loans[vim.api.nvim_get_current_buf()] or {}, {}
  local part = lent.hunk and "hunk" or lent.review and "review" or vim.b.pivi_part
  local mappings = vim.list_extend(vim.api.nvim_buf_get_keymap(0, "n"), vim.api.nvim_buf_get_keymap(0, "i"))
  for _, key in ipairs(M.keys[part]) do
    local names = {}
    for _, mapping in ipairs(mappings) do
      if
        not vim.startswith(mapping.lhs, "<Plug>") and (mapping.rhs == plug(key) or mapping.desc == key.description)
      then
        names[mapping.lhs:gsub("^<C%-(%u)>$", function(letter)
          return ("<C-%s>"):format(letter:lower())
        end)] =
          true
      end
    end
    names = vim.tbl_keys(names)
    table.sort(names)
    lines[#lines + 1] = (" %-13s %s"):format(table.concat(names, " "), key.description)
  end
  if part == "transcript" then
    lines[#lines + 1] = (" %-13s %s"):format("za zR zM", "Neovim's fold keys open and close entries")
  elseif part == "review" then
    lines[#lines + 1] = (" %-13s %s"):format(":close", "Closing the file's window rejects every hunk that waits")
  end
  require("pivi.ui.viewer").float("Keys of the " .. part, lines)
end

return M
