-- The record of what Pi's calls did to files. docs/dev/formats.md describes its format.
local clock = require("pivi.base.clock")
local deltas = require("pivi.workspace.checkpoints.delta")
local format_1 = require("pivi.workspace.checkpoints.format_1")
local json = require("pivi.base.json")
local notify = require("pivi.base.notify")
local states = require("pivi.workspace.file_state")
local store = require("pivi.workspace.checkpoints.store")

local M = {}

local VERSION = 2

---@alias pivi.StoredState {kind: string, mode?: integer, shared?: true}

---@class pivi.Recorded what one call, or one rewind, did to one path
---@field call string
---@field at number milliseconds since 1970
---@field path string
---@field from? pivi.StoredState none if nothing was there
---@field to? pivi.StoredState the same
---@field before? string a digest of the bytes; a change to a folder has none, nor the next four
---@field after? string the same
---@field base? string the digest of an earlier change's `after`; with none, `lead` starts from no bytes
---@field lead? pivi.Delta from the base to the bytes before
---@field edit? pivi.Delta from there to the bytes after
---@field base64? true what the deltas put in is written so
---@field number integer its place in the record; this and the rest are not stored
---@field earlier? pivi.Recorded the one that `base` names
---@field format_1? pivi.Format1 its bytes are a buffer's text
---@field beside_damage? true
---@field lost? true another file of the same call may be missing from the record
---@field bytes? string those after, once they were asked for

---@class pivi.ChangeRecord
---@field calls table<string, pivi.Recorded[]>
---@field endings table<string, {at: number, gaps: string[]}[]> of the calls whose Pi ended before it stored a result
---@field fault? string why a change may be missing from it

---The bytes that new lines can refer to, as long as the record has the size at which this editor left it.
---@alias pivi.Written {id: string, size: integer, files: table<string, {bytes: string, digest: string}>}

---@param bytes string
---@return string
local function digest(bytes)
  -- Vimscript's strings cannot hold a NUL. The sign tells such bytes from a file that is their Base64.
  if bytes:find("\0", 1, true) then
    return "=" .. vim.fn.sha256(vim.base64.encode(bytes)):sub(1, 16)
  end
  return vim.fn.sha256(bytes):sub(1, 16)
end

---@param own pivi.ChangeStore
---@param line_of fun(files: table): table makes the line, given the bytes that it can refer to
---@return boolean # whether the record has it, and still all that it had
local function append(own, line_of)
  local id = own.identify()
  local size = store.size(own)
  local known = own.written
  if not known or known.id ~= id or known.size ~= size then
    known = { id = id, size = size, files = {} }
    store.prune()
    store.name_owner(own)
  end
  local line = vim.json.encode(line_of(known.files))
  local full = size + #line >= store.MAX_BYTES
  if full then
    store.clear(own)
    known.size = 0
    known.files = {}
    line = vim.json.encode(line_of(known.files))
    notify.brief("warning", "the record of changes was full; earlier ones cannot be rewound")
  end
  local problem = #line >= store.MAX_BYTES and "EFBIG" or store.append(own, line)
  known.size = known.size + #line + 1
  own.written = not problem and known or nil
  if problem then
    notify.brief("warning", ("a change was not recorded (%s), and cannot be rewound"):format(problem))
  end
  return not (full or problem)
end

---@param state? pivi.FileState
---@return pivi.StoredState?
local function without_bytes(state)
  return state and { kind = state.kind, mode = state.mode, shared = state.shared }
end

---@param own pivi.ChangeStore
---@param call string its id
---@param path string
---@param step pivi.Step
---@param at? number when it was made, if not now
---@return boolean # whether the record has it, and still all that it had
function M.add_step(own, call, path, step, at)
  local before = step.from and step.from.bytes or ""
  local after = step.to and step.to.bytes or ""
  return append(own, function(files)
    local line = { format = VERSION, call = call, at = at or clock.now(), path = path }
    line.from = without_bytes(step.from)
    line.to = without_bytes(step.to)
    if states.is_of_folder(step) then
      return line
    end
    local base = files[path] or { bytes = "" }
    files[path] = { bytes = after, digest = digest(after) }
    line.base = base.digest
    line.before = before == base.bytes and base.digest or digest(before)
    line.after = files[path].digest
    line.base64 = (before:find("\0", 1, true) or after:find("\0", 1, true)) and true
    line.lead = deltas.between(base.bytes, before, line.base64)
    line.edit = deltas.between(before, after, line.base64)
    return line
  end)
end

---@param own pivi.ChangeStore
---@param call string its id
---@param gaps string[] what the record lacks of it
function M.add_ending(own, call, gaps)
  append(own, function()
    return { format = VERSION, call = call, at = clock.now(), gaps = gaps }
  end)
end

---@param value any
---@param types table<string, string>
---@return boolean
local function has(value, types)
  return type(value) == "table"
    and vim.iter(types):all(function(field, wanted)
      return type(value[field]) == wanted
    end)
end

---@param value any
---@return boolean
local function is_state(value)
  return value == nil
    or type(value) == "table" and vim.tbl_contains(states.KINDS, value.kind) and type(value.mode or 0) == "number"
end

---@param line table
---@return boolean
local function is_change(line)
  return has(line, { call = "string", at = "number", path = "string" })
    and is_state(line.from)
    and is_state(line.to)
    and (states.is_of_folder(line) or has(line, { before = "string", after = "string" }))
end

---@param value any a line
---@param sequels pivi.Sequels for format 1
---@return pivi.Recorded[]? # nil if it is damaged
local function changes_in(value, sequels)
  if not has(value, { format = "number", path = "string" }) then
    return nil
  end
  value.format_1 = nil
  local changes = value.format == VERSION and { value } or format_1.migrate(value, sequels)
  return changes and vim.iter(changes):all(is_change) and changes or nil
end

---Pi gives a call that another tool makes the id of that tool's call, and a number.
---@param call string
---@return string
function M.outermost(call)
  return call:match("^(.-)/%d[%d/]*$") or call
end

---@param lists table<string, table[]>
---@param line {call: string}
local function file_under_call(lists, line)
  local call = M.outermost(line.call)
  lists[call] = lists[call] or {}
  table.insert(lists[call], line)
end

---@param own pivi.ChangeStore
---@param pause fun()
---@return pivi.ChangeRecord
function M.read(own, pause)
  local content, problem = store.read(own)
  local record = { calls = {}, endings = {}, fault = problem and "the record " .. problem }
  local by_digest = {}
  local sequels = { removed = {}, changed = {} }
  local last = { number = 0 }
  local damaged
  for line in vim.gsplit(content or "", "\n", { plain = true }) do
    local value = line:find("%S") and (json.decode(line) or {})
    ---@type pivi.Recorded[]?
    local changes = {}
    if has(value, { format = "number" }) and value.format ~= VERSION and value.format ~= 1 then
      record.fault = ("the record has format %s, which this pivi cannot read"):format(value.format)
    elseif has(value, { call = "string", at = "number", gaps = "table" }) then
      file_under_call(record.endings, value)
    elseif value then
      changes = changes_in(value, sequels)
    end
    for _, change in ipairs(changes or {}) do
      change.number = last.number + 1
      change.earlier = by_digest[change.base]
      change.beside_damage = damaged
      change.bytes = nil
      format_1.note_sequel(sequels, change)
      by_digest[change.after or change] = change
      last = change
      damaged = nil
      file_under_call(record.calls, change)
    end
    if not changes then
      record.fault = "the record is damaged"
      last.beside_damage = true
      damaged = true
    end
    pause()
  end
  return record
end

---Works a change's bytes out from the deltas. Asking for older changes first saves doing any of it twice.
---@param change pivi.Recorded
---@param pause fun()
---@return string? before nil if the record is damaged
---@return string? after
local function bytes_of(change, pause)
  local chain = { change }
  while chain[#chain].earlier and not chain[#chain].earlier.bytes do
    chain[#chain + 1] = chain[#chain].earlier
  end
  local before
  ---@type string?
  local after = (chain[#chain].earlier or { bytes = "" }).bytes
  for link in vim.iter(chain):rev() do
    before = after and deltas.apply(after, link.lead, link.base64)
    after = before and deltas.apply(before, link.edit, link.base64)
    pause()
  end
  local digest_of = change.format_1 and format_1.digest or digest
  if before and after and digest_of(before) == change.before and digest_of(after) == change.after then
    change.bytes = after
    return before, after
  end
end

---@param change pivi.Recorded
---@param pause fun()
---@return pivi.Step? # nil if the record is damaged
function M.step(change, pause)
  ---@type string?, string?
  local before, after = "", ""
  if not states.is_of_folder(change) then
    before, after = bytes_of(change, pause)
  end
  return before
    and {
      from = change.from and vim.tbl_extend("force", change.from, { bytes = before }),
      to = change.to and vim.tbl_extend("force", change.to, { bytes = after }),
    }
end

return M
