-- Collects the errors that Neovim showed.
--
-- Only the message history knows for sure which messages were errors, and it tells only a UI that
-- takes over the message area. That changes the screen, so it waits for the end of the scenario.
-- Until then errors are known from v:errmsg, from their wording, and from the calls that show them.
local error_times = require("e2e_harness.error_times")

local M = {}

local THROWN = { emsg = true, lua_error = true, rpc_error = true }
local OPENINGS = { "^E%d+:", "^Error executing ", "^vim%.schedule callback: ", "^Lua callback:" }
local HEADINGS = { "^Error in [^\n]*:$", "^Error detected while processing [^\n]*:$", "^line +%d+:$" }

---@type string[]
local noticed = {}
---The errors as of the last call of `all`.
---@type string[]?
local closed
local leaving = false
local history_length = 0
---What v:errmsg held before each key, since the next error overwrites it.
---@type table<string, true>
local earlier = {}

---@param text string
---@param patterns string[]
---@return boolean
local function matches(text, patterns)
  return vim.iter(patterns):any(function(pattern)
    return text:find(pattern) ~= nil
  end)
end

---Adds an error, unless it is a part of one that the list has.
---@param list string[]
---@param text string
---@param whole? boolean it is a message of its own, and no part of another
local function add(list, text, whole)
  text = vim.trim(text)
  for _, known in ipairs(list) do
    if known == text or (not whole and known:find(text, 1, true)) then
      return
    end
  end
  if text ~= "" and not matches(text, HEADINGS) then
    list[#list + 1] = text
  end
end

---@param chunks any[][]
---@param field integer where a chunk has its text
---@return string
local function join(chunks, field)
  return table.concat(vim.tbl_map(function(chunk)
    return chunk[field]
  end, chunks))
end

---@param text string
local function notice(text)
  add(noticed, text)
  error_times.note(text)
end

local function watch_notifier()
  local notify = vim.notify
  rawset(vim, "notify", function(message, level, ...)
    if level == vim.log.levels.ERROR then
      notice(tostring(message))
    end
    return notify(message, level, ...)
  end)
end

function M.watch()
  local echo = vim.api.nvim_echo
  local stock_notify = vim.notify
  rawset(vim.api, "nvim_echo", function(chunks, history, opts)
    local id = echo(chunks, history, opts)
    if opts.err then
      notice(join(chunks, 1))
    end
    return id
  end)
  vim.on_key(function()
    earlier[vim.v.errmsg] = true
  end)
  vim.o.messagesopt = vim.o.messagesopt:gsub("history:%d+", "history:10000")
  vim.api.nvim_create_autocmd("VimEnter", {
    group = vim.api.nvim_create_augroup("e2e_harness.errors", {}),
    callback = function()
      -- Neovim's own notifier goes through nvim_echo. One from an init file may not.
      if vim.notify ~= stock_notify then
        watch_notifier()
      end
    end,
  })
end

---The errors so far, as far as they can be known without touching the screen.
---@return string[]
function M.seen()
  local errors = vim.list_slice(noticed)
  local was_scrolled = vim.fn.state("s") ~= ""
  local history = vim.fn.execute("messages")
  if not was_scrolled and vim.fn.state("s") ~= "" then
    -- With 'cmdheight' 0, even a silent listing blanks the last row.
    vim.cmd("silent! redraw")
  end
  -- ":silent!" sets v:errmsg too, but shows nothing.
  earlier[vim.v.errmsg] = true
  for message in vim.spairs(earlier) do
    if history:find(message:match("[^\n]*"), 1, true) then
      add(errors, message)
    end
  end
  for line in vim.gsplit(history, "\n") do
    if matches(line, OPENINGS) then
      add(errors, line)
    end
  end
  return errors
end

---@return [string, any[][]][] entries each message's kind and chunks
local function read_history()
  local entries = {}
  local namespace = vim.api.nvim_create_namespace("e2e_harness.errors")
  local ignored = vim.o.eventignore
  local height = vim.o.cmdheight
  local waiting = vim.o.messagesopt
  vim.o.eventignore = "all"
  -- Neovim 0.11 ends the history with a hit-enter prompt, which would count as the scenario's.
  vim.o.messagesopt = waiting:gsub("hit%-enter", "wait:0")
  vim.ui_attach(namespace, { ext_messages = true }, function(event, shown)
    if event == "msg_history_show" then
      entries = shown
    end
  end)
  vim.cmd.messages()
  vim.api.nvim__redraw({ flush = true })
  vim.ui_detach(namespace)
  vim.o.cmdheight = height
  vim.o.messagesopt = waiting
  vim.o.eventignore = ignored
  return entries
end

---Counts every kind of error again, for the editor's way out.
function M.reopen()
  if closed and not leaving then
    noticed = {}
    leaving = true
  end
end

---Every error of the scenario. From the first call until `reopen` only what was thrown is added: a plugin is
---right to complain when the take-down stops its Pi.
---@return string[]
function M.all()
  local entries = read_history()
  local errors = closed or {}
  local counts_all = leaving or not closed
  local heading_kind
  -- An error in Vim script has its file only in the heading.
  local script
  for index = history_length + 1, #entries do
    local kind = entries[index][1]
    local text = join(entries[index][2], 2)
    -- A heading such as "Error in ...:" takes the kind away from the error below it.
    kind = kind == "" and heading_kind or kind
    heading_kind = matches(text, HEADINGS) and kind or nil
    if heading_kind then
      script = not text:find("%.lua:$") and text:match(" (/[^\n]*):$") or script
    else
      if THROWN[kind] or (kind == "echoerr" and counts_all) then
        add(errors, script and ("%s (in %s)"):format(text, script) or text, true)
      end
      script = nil
    end
  end
  for _, text in ipairs(counts_all and noticed or {}) do
    add(errors, text)
  end
  closed = errors
  history_length = #entries
  return errors
end

return M
