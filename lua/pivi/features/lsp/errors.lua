-- Tells the model of the errors that a change caused: `watch` comes before it, and `report` after.
local buffers = require("pivi.workspace.buffers")
local config = require("pivi.base.config")
local diagnostics = require("pivi.features.lsp.diagnostics")
local disk = require("pivi.workspace.disk")
local listing = require("pivi.base.listing")
local places = require("pivi.features.lsp.places")
local published = require("pivi.features.lsp.published")
local servers = require("pivi.features.lsp.servers")
local tasks = require("pivi.features.lsp.task")
local text = require("pivi.base.text")

local M = {}

-- A server may push its findings in parts: syntax first, or one file after another.
local QUIET_MS = 250
-- Of the deadline: how long a server has to tell of the old errors of a file that it has just been given.
local FIRST_LOOK_SHARE = 0.5
local MAX_ERRORS = 20
-- Most servers check the files that use a changed one late, or only when asked.
local CLEAN = "No new errors. Other files may not have been checked."
local SILENCE = "%s said nothing within %s. Some servers are silent when nothing changed, and some need longer."

---@class pivi.Watch
---@field files string[] that will change
---@field versions table<integer, string> of every buffer beforehand
---@field pulled pivi.LspError[] beforehand
---@field pushed table<integer, pivi.LspError[]> beforehand, for each buffer
---@field unsure boolean the old errors of some file may be missing
---@field clients vim.lsp.Client[] those that had one of the files
---@field listener pivi.Listener

---@return table<string, pivi.Watch> # a session's, by the ids of its calls
local function no_watches()
  return {}
end

---A server that only completes or formats may never push, so it is waited for only where there is no other.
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
---@return vim.lsp.Client[] # those that have pushed nothing on the present text of one of the buffers
local function silent(listener, bufs)
  local clients = {}
  for _, buf in ipairs(bufs) do
    for _, client in ipairs(pushers(buf)) do
      local heard = published.is_current(listener, client, buf)
      clients[#clients + 1] = not heard and not vim.list_contains(clients, client) and client or nil
    end
  end
  return clients
end

---@async
---@param task pivi.LspTask
---@param files string[]
---@return pivi.Watch
local function look_before(task, files)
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
  local heard = task:wait(function()
    return #silent(listener, fresh) == 0
  end)
  local versions = {}
  local pushed = {}
  local sent = {}
  for _, buf in ipairs(diagnostics.buffers()) do
    versions[buf] = buffers.version(buf)
    pushed[buf] = diagnostics.pushed(buf)
    sent[buf] = vim.list_contains(bufs, buf) and vim.lsp.util.buf_versions[buf] or nil
  end
  -- What comes late, but is about the text before the change, is old too.
  function listener.on_heard(buf, version)
    if sent[buf] and version <= sent[buf] then
      pushed[buf] = diagnostics.pushed(buf)
    end
  end
  local clients = vim.tbl_filter(function(client)
    return vim.iter(bufs):any(function(buf)
      return client.attached_buffers[buf] ~= nil
    end)
  end, servers.list())
  local unsure = vim.iter(clients):any(servers.is_busy) or not heard or #problems > 0
  return {
    files = files,
    versions = versions,
    pulled = pulled,
    pushed = pushed,
    unsure = unsure,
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
  places.sort(errors)
  local lines = places.describe(vim.list_slice(errors, 1, MAX_ERRORS), cwd)
  local more = math.max(#errors - MAX_ERRORS, 0)
  local count = #lines + more
  lines[#lines + 1] = listing.more(more)
  local unsure = watch.unsure
    or vim.iter(errors):any(function(found)
      return not watch.pushed[found.buf] and not vim.api.nvim_buf_is_loaded(found.buf)
    end)
  local heading = unsure and "%s after this change (or older: the server had not yet reported on the file):"
    or "%s after this change:"
  return { text = heading:format(text.count(count, "new error")) .. "\n" .. table.concat(lines, "\n"), count = count }
end

---@async
---@param task pivi.LspTask
---@param watch pivi.Watch
---@return {text: string, count?: integer}|false
local function look_after(task, watch)
  local changed = {}
  local fresh = {}
  local began = tasks.now()
  for buf in vim.iter(watch.files):map(buffers.find) do
    -- An extension's own edit tool works on the disk.
    disk.refresh(buf)
    changed[#changed + 1] = watch.versions[buf] ~= buffers.version(buf) and buf or nil
    fresh[#fresh + 1] = not watch.versions[buf] and buf or nil
  end
  servers.await_attach(task, fresh)
  local served = vim.iter(changed):any(function(buf)
    return #watch.clients > 0 or #servers.list(buf) > 0
  end)
  if not served then
    return false
  end
  local listener = published.listen(servers.list(), watch.listener)
  local pulled, problems = diagnostics.pull(task, changed)
  local looked
  local errors = {}
  task:wait(function()
    if listener.last > 0 and tasks.now() < math.max(listener.last, began) + QUIET_MS then
      return false
    elseif looked ~= listener.last then
      looked = listener.last
      errors = caused(watch, changed, pulled)
    end
    return #errors > 0 or #silent(listener, changed) == 0
  end)
  errors = caused(watch, changed, pulled)
  if #errors > 0 then
    return list(watch, errors, task.cwd)
  end
  local unheard = silent(listener, changed)
  local gone = vim.tbl_filter(function(client)
    return client:is_stopped()
  end, watch.clients)
  if #unheard > 0 then
    problems[#problems + 1] = SILENCE:format(servers.names(unheard), task:allowed())
  end
  if #problems == 0 and #gone > 0 then
    problems[1] = servers.names(gone) .. " stopped before it answered."
  end
  return { text = #problems > 0 and "No word on new errors: " .. table.concat(problems, " ") or CLEAN }
end

---@param args {call: string, changed: boolean}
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
    local report = look_after(task, watch)
    published.stop(watch.listener)
    return report
  end, config.lsp_timeout())
end

return M
