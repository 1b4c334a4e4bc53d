-- The errors that a session's changes caused, and that came after their calls' results.
local blame = require("pivi.features.lsp.blame")
local buffers = require("pivi.workspace.buffers")
local config = require("pivi.base.config")
local diagnostics = require("pivi.features.lsp.diagnostics")
local published = require("pivi.features.lsp.published")
local servers = require("pivi.features.lsp.servers")
local tasks = require("pivi.features.lsp.task")

local M = {}

-- The longer after an edit, the likelier is a cause that no buffer shows, such as a checkout.
local LISTEN_MS = 60000

---@class pivi.Edited what one call did to one buffer
---@field call string
---@field buf integer
---@field before string
---@field after string
---@field version string as the editor counts
---@field sent integer as its servers count
---@field at number
---@field unsure boolean its old errors may be missing
---@field busy boolean a server was starting or indexing, and may yet tell of the whole project's old errors
---@field newest_server integer a client's id. Those that start later tell of the project's old errors
---@field answered? boolean

---@class pivi.LateError: pivi.LspError
---@field id string
---@field call string
---@field edited string the name of the file whose change it followed
---@field maybe_older boolean
---@field maybe_others boolean someone else has changed a file too
---@field told? boolean on some branch
---@field shown? boolean to the user, while the model had not been told

---@class pivi.Ledger
---@field found pivi.LateError[]
---@field private on_found fun()
---@field private edits pivi.Edited[] the recent ones, oldest first
---@field private versions table<integer, string> of each buffer, if nobody else has changed it
---@field private known table<integer, pivi.LspError[]> old, told or judged. They stay, as a server may clear and repeat
---@field private pulled table<integer, pivi.LspError[]> the last answer on each buffer that was asked about
---@field private unanswered table<integer, boolean|fun()> buffers to ask about; while it is asked, how to cancel
---@field private stamps table<integer, integer> the state of the files when each buffer was last told of
---@field private listener? pivi.Listener
---@field private timer? uv.uv_timer_t
local Ledger = {}
Ledger.__index = Ledger

---@param on_found fun()
---@return pivi.Ledger
function M.new(on_found)
  local ledger = { on_found = on_found, found = {}, edits = {}, versions = {}, known = {} }
  return setmetatable(vim.tbl_extend("error", ledger, { pulled = {}, unanswered = {}, stamps = {} }), Ledger)
end

---@generic T
---@param list T[]
---@param buf integer
---@return T[]
local function of_buffer(list, buf)
  return vim.tbl_filter(function(item)
    return item.buf == buf
  end, list)
end

---@param buf integer
---@return boolean
local function is_served(buf)
  return vim.api.nvim_buf_is_loaded(buf) and #servers.list(buf) > 0
end

---@private
---@return integer # changes with any text that a server sees
function Ledger:stamp()
  return vim.iter(vim.tbl_keys(self.versions)):filter(is_served):fold(0, function(sum, buf)
    return sum + vim.api.nvim_buf_get_changedtick(buf)
  end)
end

---@private
---@param buf integer
---@return pivi.LspError[]
function Ledger:errors_of(buf)
  return vim.api.nvim_buf_is_valid(buf) and vim.list_extend(diagnostics.pushed(buf), self.pulled[buf] or {}) or {}
end

---@private
---@param buf integer
---@param edits pivi.Edited[] of that buffer, which the server has seen
---@param version? integer of the text that the server spoke of
---@return pivi.Circumstances
function Ledger:circumstances(buf, edits, version)
  local edit = edits[#edits]
  local loaded = vim.api.nvim_buf_is_loaded(buf)
  local as_left = not loaded or self.versions[buf] == buffers.version(buf)
  -- What the user typed just before the edit may be answered only now.
  local has_typing = as_left and loaded and vim.bo[buf].modified
  return {
    alone = not has_typing and vim.iter(pairs(self.versions)):all(function(other, left)
      return other == buf or not is_served(other) or buffers.version(other) == left
    end),
    file_untouched = as_left or edit ~= nil and version == edit.sent,
    soon = tasks.now() <= (edit or self.edits[#self.edits]).at + config.lsp_timeout(),
    answered = edit ~= nil and edit.answered == true,
    on_written_line = false,
  }
end

---Decides on each error of a buffer when it is first seen, since the user's typing may soon hide its cause.
---@private
---@param buf integer
---@param version? integer of the text that a server has just told of
function Ledger:judge(buf, version)
  local known = self.known[buf]
  local new = diagnostics.added(known or {}, self:errors_of(buf))
  self.known[buf] = (known or new[1]) and vim.list_extend(known or {}, new)
  local all_edits = of_buffer(self.edits, buf)
  local edits = vim.tbl_filter(function(edit)
    -- A buffer that is read anew starts its count again.
    return not version or edit.sent <= version or edit.sent > vim.lsp.util.buf_versions[buf]
  end, all_edits)
  local edit = edits[#edits] or self.edits[#self.edits]
  local loaded = vim.api.nvim_buf_is_loaded(buf)
  local are_old = all_edits[1] and not edits[1] or not loaded and edit.busy
  new = vim.tbl_filter(function(found)
    return not are_old and (edits[1] ~= nil or found.server <= edit.newest_server)
  end, new)
  -- An answer to this very edit may have been only the first part of a report.
  local was_reported = vim.iter(edits):any(function(each)
    return each.answered and each ~= edit
  end)
  local lacks_old = not known and not loaded or edits[1] and edits[1].unsure and not was_reported or edit.busy
  for _, found in ipairs(new) do
    local facts = self:circumstances(buf, edits, version)
    facts.on_written_line = vim.iter(edits):any(function(each)
      return each.after:find(found.source_line, 1, true) and not each.before:find(found.source_line, 1, true)
    end)
    local verdict = blame.judge(facts)
    self.found[#self.found + 1] = verdict
      and vim.tbl_extend("force", found, {
        id = ("%.0f-%d"):format(vim.uv.hrtime(), #self.found),
        call = edit.call,
        edited = vim.api.nvim_buf_is_valid(edit.buf) and vim.api.nvim_buf_get_name(edit.buf) or "",
        maybe_older = lacks_old and not facts.on_written_line,
        maybe_others = verdict == "likely",
      })
  end
  if version and edits[1] then
    edit.answered = true
  end
  if not self.stamps[buf] or version and (not loaded or version >= vim.lsp.util.buf_versions[buf]) then
    self.stamps[buf] = self:stamp()
  end
  if new[1] then
    self.on_found()
  end
end

---Asks the servers that missed a call's deadline, with none.
---@private
function Ledger:ask()
  for buf, state in pairs(self.unanswered) do
    if state == true and is_served(buf) and not vim.iter(servers.list(buf)):any(servers.is_starting) then
      local version = vim.lsp.util.buf_versions[buf]
      self.unanswered[buf] = diagnostics.pull_later(buf, function(errors)
        self.unanswered[buf] = not errors or nil
        self.pulled[buf] = errors or self.pulled[buf]
        if errors and self.listener then
          self:judge(buf, version)
        end
      end)
    end
  end
end

function Ledger:close()
  if self.listener then
    published.stop(self.listener)
    self.timer:close()
    for _, cancel in pairs(self.unanswered) do
      if type(cancel) == "function" then
        cancel()
      end
    end
  end
  self.listener, self.timer = nil, nil
  self.edits, self.versions, self.known, self.unanswered = {}, {}, {}, {}
  for _, found in ipairs(self.found) do
    self.unanswered[found.buf] = (self.pulled[found.buf] or {})[1] and true
  end
end

---@private
function Ledger:listen()
  self.listener = published.listen(servers.list(), self.listener)
  function self.listener.on_heard(buf, version)
    self:judge(buf, version)
  end
  self.timer = self.timer or assert(vim.uv.new_timer())
  self.timer:start(
    math.max(LISTEN_MS, config.lsp_timeout()),
    0,
    vim.schedule_wrap(function()
      -- An edit may have come since the timer fired.
      if self.timer and not self.timer:is_active() then
        self:close()
      end
    end)
  )
end

---@class pivi.Outcome of a watched call
---@field edits pivi.Edited[] at least one
---@field told pivi.LspError[] in its result
---@field pulled pivi.LspError[] after it
---@field unanswered boolean a server that is asked, or may be once it has started, gave no answer

---Takes over where a call's result leaves off.
---@param watch pivi.Watch
---@param outcome pivi.Outcome
function Ledger:follow(watch, outcome)
  local last = self.edits[#self.edits]
  -- What a call beside this one has told is not among this one's old errors.
  self.known = last and last.at >= watch.began and self.known or {}
  -- One that was told and mended must not pass for the same error made anew.
  self:standing()
  self.found = diagnostics.added(outcome.told, self.found)
  self.edits = vim.list_extend(
    vim.tbl_filter(function(edit)
      return tasks.now() < edit.at + math.max(LISTEN_MS, config.lsp_timeout())
    end, self.edits),
    outcome.edits
  )
  self.versions = vim.deepcopy(watch.versions)
  for _, edit in ipairs(self.edits) do
    local stands = vim.api.nvim_buf_is_loaded(edit.buf) and buffers.version(edit.buf) == edit.version
    self.versions[edit.buf] = (stands or edit.at >= watch.began) and edit.version or self.versions[edit.buf]
  end
  local pulled_before = vim.tbl_extend("force", self.pulled, {})
  for _, edit in ipairs(outcome.edits) do
    pulled_before[edit.buf] = watch.unsure and self.pulled[edit.buf] or of_buffer(watch.pulled, edit.buf)
    self.unanswered[edit.buf] = self.unanswered[edit.buf] or outcome.unanswered or nil
    self.pulled[edit.buf] = outcome.unanswered and self.pulled[edit.buf] or of_buffer(outcome.pulled, edit.buf)
  end
  local untold = vim.tbl_filter(function(found)
    return not found.told
  end, self.found)
  for _, buf in ipairs(diagnostics.buffers()) do
    local old = vim.list_extend(vim.list_slice(pulled_before[buf] or {}), watch.pushed[buf] or {})
    local known = self.known[buf] or {}
    vim.list_extend(known, diagnostics.added(known, old))
    local since = vim.list_extend(vim.list_extend(old, of_buffer(outcome.told, buf)), of_buffer(untold, buf))
    vim.list_extend(known, diagnostics.added(known, since))
    self.known[buf] = (known[1] or watch.pushed[buf]) and known or nil
  end
  self:listen()
  self:catch_up()
end

---Sees to what no push has told of: a server that has started since, or a handler of the user's that takes its time.
function Ledger:catch_up()
  if self.listener then
    published.listen(servers.list(), self.listener)
    self:ask()
    for _, buf in ipairs(diagnostics.buffers()) do
      self:judge(buf)
    end
  end
end

---@return pivi.LateError[] # those that the servers still report, each at its present place
function Ledger:standing()
  local standing = {}
  local reported = {}
  for _, found in ipairs(self.found) do
    reported[found.buf] = reported[found.buf] or self:errors_of(found.buf)
  end
  local became = diagnostics.trace(self.found, vim.iter(vim.tbl_values(reported)):fold({}, vim.list_extend))
  self.found = vim.tbl_filter(function(found)
    local now = became[found]
    if now then
      found.position, found.label, found.uri = now.position, now.label, now.uri
      standing[#standing + 1] = found
    end
    -- A server may clear a file's errors before it repeats them.
    return now ~= nil or self.listener ~= nil and not found.told
  end, self.found)
  return standing
end

---@param buf integer with a late error
---@return boolean # whether a file has changed since a server last told of this one, which may have mended it
function Ledger:is_stale(buf)
  if self.listener then
    return self.stamps[buf] ~= self:stamp()
  end
  -- Nothing else keeps a pulled error up to date.
  return self.unanswered[buf] ~= nil
end

---@return boolean # whether the servers have ended what they were pushing
function Ledger:is_quiet()
  return not self.listener or tasks.now() >= self.listener.last + published.QUIET_MS
end

---@param buf integer
function Ledger:ask_again(buf)
  self.unanswered[buf] = self.unanswered[buf] or (self.pulled[buf] or {})[1] and true
  self:ask()
end

return M
