-- The record of what Pi's calls did to files. docs/dev/formats.md describes its format.
local deltas = require("pivi.workspace.checkpoints.delta")
local formats = require("pivi.workspace.file_format")
local json = require("pivi.base.json")
local notify = require("pivi.base.notify")
local store = require("pivi.workspace.checkpoints.store")

local M = {}

local VERSION = 1

---@class pivi.Recorded what one call, or one rewind, did to one file
---@field call string
---@field at number milliseconds since 1970
---@field path string
---@field created? true
---@field removed? true
---@field folders? integer how many were made for it
---@field hid? pivi.FileFormat what the file no longer shows of its format
---@field gave? pivi.FileFormat what it changed of the file's format
---@field before string a digest of the text
---@field after string the same
---@field base? string the digest of an earlier change's `after`; with none, `lead` starts from an empty text
---@field lead pivi.Delta from the base to the text before
---@field edit pivi.Delta from there to the text after
---@field number integer its place in the record; this and the rest are not stored
---@field earlier? pivi.Recorded the one that `base` names
---@field beside_damage? true
---@field lost? true another file of the same call may be missing from the record
---@field text? string the text after, once it was asked for

---@class pivi.ChangeRecord
---@field calls table<string, pivi.Recorded[]> oldest first
---@field removed_formats table<string, pivi.FileFormat> of the files that a rewind removed, by path
---@field fault? string why a change may be missing from it

---The texts that new lines can refer to, as long as the record has the size at which this editor left it.
---@alias pivi.Written {id: string, size: integer, files: table<string, {text: string, digest: string}>}

---@alias pivi.StepDetails {folders?: integer, hid?: pivi.FileFormat, gave?: pivi.FileFormat}

---@param content string
---@return string
local function digest(content)
  -- Vimscript's strings cannot hold a NUL.
  return vim.fn.sha256(content:find("\0", 1, true) and content:gsub("%z", "\n") or content):sub(1, 16)
end

---@param own pivi.ChangeStore
---@param line_of fun(files: table): table makes the line, given the texts that it can refer to
---@return boolean # whether the record has it, and still all that it had
local function append(own, line_of)
  local id = own.identify()
  local size = store.size(own)
  local known = own.written
  if not known or known.id ~= id or known.size ~= size then
    known = { id = id, size = size, files = {} }
    store.prune()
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

---@param own pivi.ChangeStore
---@param call string its id
---@param path string
---@param step pivi.Step
---@param details pivi.StepDetails
---@return boolean # whether the record has it, and still all that it had
function M.add_step(own, call, path, step, details)
  local before = step.from or ""
  local after = step.to or ""
  local seconds, microseconds = vim.uv.gettimeofday()
  return append(own, function(files)
    local base = files[path] or { text = "" }
    files[path] = { text = after, digest = digest(after) }
    return {
      format = VERSION,
      call = call,
      at = seconds * 1000 + math.floor(microseconds / 1000),
      path = path,
      created = not step.from or nil,
      removed = not step.to or nil,
      folders = details.folders,
      hid = details.hid,
      gave = details.gave,
      base = base.digest,
      before = before == base.text and base.digest or digest(before),
      after = files[path].digest,
      lead = deltas.between(base.text, before),
      edit = deltas.between(before, after),
    }
  end)
end

---@param own pivi.ChangeStore
---@param path string of a file that is about to be removed
---@param format pivi.FileFormat
function M.add_format(own, path, format)
  append(own, function()
    return { format = VERSION, path = path, form = format }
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

local LINE = { format = "number", path = "string" }
local CHANGE = { call = "string", at = "number", before = "string", after = "string" }

---@param own pivi.ChangeStore
---@param pause fun()
---@return pivi.ChangeRecord
function M.read(own, pause)
  local content, problem = store.read(own)
  local record = { calls = {}, removed_formats = {}, fault = problem and "the record " .. problem }
  local by_digest = {}
  local last = { number = 0 }
  local damaged
  for line in vim.gsplit(content or "", "\n", { plain = true }) do
    local value = line:find("%S") and (json.decode(line) or {})
    if has(value, { format = "number" }) and value.format ~= VERSION then
      record.fault = ("the record has format %s, which this pivi cannot read"):format(value.format)
    elseif has(value, LINE) and has(value.form, { mode = "number" }) and formats.is_valid(value.form) then
      record.removed_formats[value.path] = value.form
    elseif
      has(value, LINE)
      and has(value, CHANGE)
      and vim.iter({ value.hid or {}, value.gave or {} }):all(formats.is_valid)
    then
      value.number = last.number + 1
      value.earlier = by_digest[value.base]
      value.beside_damage = damaged
      value.text = nil
      by_digest[value.after] = value
      last = value
      damaged = nil
      -- Pi gives a call that another tool makes the id of that tool's call, and a number.
      local call = value.call:match("^(.-)/%d[%d/]*$") or value.call
      record.calls[call] = record.calls[call] or {}
      table.insert(record.calls[call], value)
    elseif value then
      record.fault = "the record is damaged"
      last.beside_damage = true
      damaged = true
    end
    pause()
  end
  return record
end

---Works a change's texts out from the deltas. Asking for older changes first saves doing any of it twice.
---@param change pivi.Recorded
---@param pause fun()
---@return string? before nil if the record is damaged
---@return string? after
function M.texts(change, pause)
  local chain = { change }
  while chain[#chain].earlier and not chain[#chain].earlier.text do
    chain[#chain + 1] = chain[#chain].earlier
  end
  local before
  ---@type string?
  local after = (chain[#chain].earlier or { text = "" }).text
  for position = #chain, 1, -1 do
    before = after and deltas.apply(after, chain[position].lead)
    after = before and deltas.apply(before, chain[position].edit)
    pause()
  end
  if before and after and digest(before) == change.before and digest(after) == change.after then
    change.text = after
    return before, after
  end
end

return M
