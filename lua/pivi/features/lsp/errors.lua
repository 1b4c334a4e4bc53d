-- Tells the model of the errors that a change caused: `watch` comes before it, and `report` after.
-- Only a server that is sure to answer is waited for. What the others say later is left to late.lua.
local buffers = require("pivi.workspace.buffers")
local config = require("pivi.base.config")
local diagnostics = require("pivi.features.lsp.diagnostics")
local disk = require("pivi.workspace.disk")
local habits = require("pivi.features.lsp.habits")
local late = require("pivi.features.lsp.late")
local published = require("pivi.features.lsp.published")
local reread = require("pivi.features.lsp.reread")
local servers = require("pivi.features.lsp.servers")
local tasks = require("pivi.features.lsp.task")

local M = {}

-- Of the deadline: how long a server has to tell of the old errors of a file that it has just been given.
local FIRST_LOOK_SHARE = 0.5
-- Most servers check the files that use a changed one late, or only when asked.
local CLEAN = "No new errors. Other files may not have been checked."
local SILENCE = "%s said nothing within %s."
local PENDING = "%s has not reported yet, and may stay silent if there are none."
local PROMISE = " You will be told of any that come."

---@class pivi.Watch
---@field files string[] that will change
---@field began number
---@field versions table<integer, string> of every buffer beforehand
---@field texts table<integer, string> of those files beforehand
---@field pulled pivi.LspError[] beforehand
---@field pushed table<integer, pivi.LspError[]> beforehand, for each buffer
---@field unsure boolean the old errors of some file may be missing
---@field busy boolean a server was starting or indexing
---@field clients vim.lsp.Client[] those that had one of the files
---@field listener pivi.Listener

---@return table<string, pivi.Watch> # a session's, by the ids of its calls
local function no_watches()
  return {}
end

---A server that only completes or formats may never push, so its silence counts only where there is no other.
---@param buf integer
---@return vim.lsp.Client[]
local function pushers(buf)
  local all = vim.api.nvim_buf_is_loaded(buf) and servers.list(buf) or {}
  local checkers = vim.tbl_filter(function(client)
    return not client.initialized
      or diagnostics.is_pulled(client, buf)
      or client:supports_method("textDocument/definition", buf)
  end, all)
  return vim.tbl_filter(function(client)
    return not diagnostics.is_pulled(client, buf)
  end, #checkers > 0 and checkers or all)
end

---@param listener pivi.Listener
---@param bufs integer[]
---@param occasion? pivi.Occasion to have only those that are sure to push on it
---@return vim.lsp.Client[] # those that have pushed nothing on the present text of one of the buffers
local function silent(listener, bufs, occasion)
  local clients = {}
  for _, buf in ipairs(bufs) do
    for _, client in ipairs(pushers(buf)) do
      local counts = (not occasion or habits.speaks(client, occasion))
        and not published.is_current(listener, client, buf)
      clients[#clients + 1] = counts and not vim.list_contains(clients, client) and client or nil
    end
  end
  return clients
end

---@param task pivi.LspTask
---@param clients vim.lsp.Client[] that were waited for, and have not spoken
---@param occasion pivi.Occasion
local function note_misses(task, clients, occasion)
  for _, client in ipairs(task:expired() and clients or {}) do
    habits.missed(client, occasion)
  end
end

---@async
---@param task pivi.LspTask
---@param files string[]
---@return pivi.Watch
local function look_before(task, files)
  local began = tasks.now()
  local listener = published.listen(servers.list())
  local bufs = {}
  local fresh = {}
  for _, path in ipairs(files) do
    local was_loaded = buffers.find(path)
    local buf = buffers.load(path)
    bufs[#bufs + 1] = buf
    fresh[#fresh + 1] = not was_loaded and buf or nil
  end
  servers.await_attach(task, fresh)
  published.listen(servers.list(), listener)
  local pulled, problems = diagnostics.pull(task, bufs)
  task:wait(function()
    return #silent(listener, fresh, "open") == 0
  end)
  note_misses(task, silent(listener, fresh, "open"), "open")
  local versions = {}
  local texts = {}
  local pushed = {}
  local sent = {}
  for _, buf in ipairs(diagnostics.buffers()) do
    versions[buf] = buffers.version(buf)
    pushed[buf] = reread.old_errors(buf)
    sent[buf] = vim.list_contains(bufs, buf) and vim.lsp.util.buf_versions[buf] or nil
    texts[buf] = sent[buf] and #servers.list(buf) > 0 and buffers.text(buf) or nil
  end
  -- What comes late, but is about the text before the change, is old too.
  function listener.on_heard(buf, version)
    if sent[buf] and version <= sent[buf] then
      pushed[buf] = reread.old_errors(buf)
    end
  end
  local clients = vim.tbl_filter(function(client)
    return vim.iter(bufs):any(function(buf)
      return client.attached_buffers[buf] ~= nil
    end)
  end, servers.list())
  local busy = vim.iter(clients):any(servers.is_busy)
  return {
    files = files,
    began = began,
    versions = versions,
    texts = texts,
    pulled = pulled,
    pushed = pushed,
    unsure = busy or #silent(listener, fresh) > 0 or #problems > 0,
    busy = busy,
    clients = clients,
    listener = listener,
  }
end

---@param args {call: string, paths: string[]}
---@param caller pivi.SessionCaller
---@return false? # if there will be nothing to report
function M.watch(args, caller)
  if config.lsp_timeout() == 0 or #servers.list() == 0 then
    return false
  end
  ---@async
  tasks.start(caller, function(task)
    local watch = look_before(task, args.paths)
    if caller.cancelled() then
      published.stop(watch.listener)
    else
      caller.session:slot(no_watches)[args.call] = watch
    end
    return true
  end, config.lsp_timeout() * FIRST_LOOK_SHARE)
end

---@param watch pivi.Watch
---@param changed integer[]
---@param pulled pivi.LspError[]
---@return pivi.LspError[]
local function caused(watch, changed, pulled)
  local old = vim.list_slice(watch.pulled)
  local now = vim.list_slice(pulled)
  for _, buf in ipairs(diagnostics.buffers()) do
    -- What is new in a buffer that has changed in some other way is not this change's doing.
    local untouched = not vim.api.nvim_buf_is_loaded(buf) or watch.versions[buf] == buffers.version(buf)
    if untouched or vim.list_contains(changed, buf) then
      vim.list_extend(old, watch.pushed[buf] or {})
      vim.list_extend(now, diagnostics.pushed(buf))
    end
  end
  return diagnostics.added(old, now)
end

---@param watch pivi.Watch
---@param errors pivi.LspError[] at least one
---@param cwd string
---@return {text: string, count: integer}
local function list(watch, errors, cwd)
  local unsure = watch.unsure
    or vim.iter(errors):any(function(found)
      return not watch.pushed[found.buf] and not vim.api.nvim_buf_is_loaded(found.buf)
    end)
  return diagnostics.list(errors, cwd, "this change" .. (unsure and diagnostics.MAYBE_OLDER or ""))
end

---@param task pivi.LspTask
---@param watch pivi.Watch
---@param changed integer[]
---@param problems string[] of the servers that were asked
---@return string # for a result with no errors
local function verdict(task, watch, changed, problems)
  local missed = silent(watch.listener, changed, "change")
  local unheard = silent(watch.listener, changed)
  local gone = vim.tbl_filter(function(client)
    return client:is_stopped()
  end, watch.clients)
  local reasons = vim.list_slice(problems)
  if #missed > 0 then
    reasons[#reasons + 1] = SILENCE:format(servers.names(missed), task:allowed()) .. PROMISE
  elseif #unheard > 0 then
    reasons[#reasons + 1] = PENDING:format(servers.names(unheard)) .. PROMISE
  elseif #reasons == 0 and #gone > 0 then
    reasons[1] = servers.names(gone) .. " stopped before it answered."
  end
  return #reasons > 0 and "No word on new errors: " .. table.concat(reasons, " ") or CLEAN
end

---@param watch pivi.Watch
---@param call string
---@param buf integer
---@return pivi.Edited
local function edited(watch, call, buf)
  return {
    call = call,
    buf = buf,
    before = watch.texts[buf] or "",
    after = buffers.text(buf),
    version = buffers.version(buf),
    sent = vim.lsp.util.buf_versions[buf],
    at = tasks.now(),
    unsure = watch.unsure,
    busy = watch.busy,
    newest_server = (vim.iter(servers.list()):last() or { id = 0 }).id,
  }
end

---@async
---@param task pivi.LspTask
---@param watch pivi.Watch
---@param changed integer[]
---@param pulled pivi.LspError[]
local function await_pushes(task, watch, changed, pulled)
  local listener = watch.listener
  local began = tasks.now()
  local looked
  local errors = {}
  task:wait(function()
    if listener.last > 0 and tasks.now() < math.max(listener.last, began) + published.QUIET_MS then
      return false
    elseif looked ~= listener.last then
      looked = listener.last
      errors = caused(watch, changed, pulled)
    end
    return #errors > 0 or #silent(listener, changed, "change") == 0
  end)
end

---@async
---@param task pivi.LspTask
---@param watch pivi.Watch
---@param call string
---@return {text: string, count?: integer}|false
---@return pivi.Outcome?
local function look_after(task, watch, call)
  local changed = {}
  local fresh = {}
  for buf in vim.iter(watch.files):map(buffers.find) do
    -- An extension's own edit tool works on the disk.
    disk.refresh(buf)
    changed[#changed + 1] = watch.versions[buf] ~= buffers.version(buf) and buf or nil
    fresh[#fresh + 1] = not watch.versions[buf] and buf or nil
  end
  servers.await_attach(task, fresh)
  changed = vim.tbl_filter(vim.api.nvim_buf_is_loaded, changed)
  local served = vim.iter(changed):any(function(buf)
    return #watch.clients > 0 or #servers.list(buf) > 0
  end)
  if not served then
    return false
  end
  local edits = vim.tbl_map(function(buf)
    return edited(watch, call, buf)
  end, changed)
  local clients = vim.iter(changed):map(pushers):fold({}, vim.list_extend)
  local is_starting = vim.iter(clients):any(servers.is_starting)
  published.listen(servers.list(), watch.listener)
  local pulled, problems = diagnostics.pull(task, changed)
  if vim.iter(clients):any(function(client)
    return habits.speaks(client, "change")
  end) then
    await_pushes(task, watch, changed, pulled)
  end
  local errors = caused(watch, changed, pulled)
  local report = #errors > 0 and list(watch, errors, task.cwd) or { text = verdict(task, watch, changed, problems) }
  note_misses(task, silent(watch.listener, changed, "change"), "change")
  return report, { edits = edits, told = errors, pulled = pulled, unanswered = #problems > 0 or is_starting }
end

---@param args {call: string, changed: boolean, aborted?: boolean}
---@param caller pivi.SessionCaller
---@return false? # if there is nothing to say
function M.report(args, caller)
  local of_session = caller.session:slot(no_watches)
  local watch = of_session[args.call]
  of_session[args.call] = nil
  if not watch then
    return false
  elseif not args.changed then
    published.stop(watch.listener)
    return false
  end
  ---@async
  tasks.start(caller, function(task)
    local report, outcome = look_after(task, watch, args.call)
    if outcome and caller.session.child then
      outcome.told = (args.aborted or caller.cancelled()) and {} or outcome.told
      late.follow(caller.session, watch, outcome)
    end
    published.stop(watch.listener)
    return report
  end, config.lsp_timeout())
end

return M
