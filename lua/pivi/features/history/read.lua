-- Reads all of a session's entries, of every branch, and keeps what the tree needs of each.
local capture = require("pivi.workspace.capture")
local checkpoints = require("pivi.workspace.checkpoints")
local entries = require("pivi.session.conversation.entries")
local files = require("pivi.session.stored.file")
local located = require("pivi.ui.tools.located")
local slash = require("pivi.session.slash")
local summaries = require("pivi.session.conversation.summary")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")

local M = {}

-- What these did must be in the record, if they succeeded.
local CHANGING = { edit = true, write = true }
-- companion/capture.ts watches all other tools, but for those of the editor that change no file.
local HARMLESS = { read = true, grep = true, find = true, ls = true }

---@class pivi.MoveData as companion/move.ts stores it
---@field from? string the leaf that was left
---@field files? string the entry at whose time the files were put back
---@field undo? boolean
---@field rewound? pivi.Rewound

---@class pivi.Node
---@field id string
---@field parent? string
---@field time? number in seconds
---@field prompt? any the content of the user's message
---@field words? string the start of what it shows in a transcript, if anything
---@field answer? string
---@field changes? pivi.Checkpoint[]
---@field move? pivi.MoveData
---@field label? {of: string, text?: string}

---@class pivi.Reading
---@field session pivi.Session
---@field change_record pivi.ChangeRecord
---@field results table<string, {succeeded: boolean, summary?: pivi.CallChanges}> by the ids of calls yet to be read
---@field later table<string, pivi.CallChanges> what replaces their summaries
---@field name? string the newest that the session was given

---@param reading pivi.Reading
---@param call pivi.Call
---@param recorded pivi.Recorded[]
---@param ending? string[] the gaps that the record has of it
---@return string[] # why it may have changed more than that
local function gaps_of(reading, call, recorded, ending)
  local result = reading.results[call.id]
  local summary = result and result.summary
  if ending then
    return summaries.gaps(ending)
  elseif summary and summary.count > checkpoints.count_files(recorded) then
    return { reading.change_record.fault or "the record of changes lacks it" }
  elseif summary and CHANGING[call.name] and result.succeeded and not (recorded[1] or summary.gaps[1]) then
    return { "it changed nothing in the project, and may have outside it" }
  elseif summary then
    return summary.goes_on and { "its sub-agent had not ended" } or summary.gaps
  end
  local is_own = HARMLESS[call.name] or CHANGING[call.name] or call.name:find("^nvim_") and call.name ~= "nvim_lua"
  local is_running = not result and reading.session.workspace.watches[call.id]
  return { not (is_own or is_running) and (result and "pivi did not watch it" or "it was cut off") or nil }
end

---@param reading pivi.Reading
---@param call pivi.Call that Pi began
---@param since number when its message began
---@param changes table[] gets what it changed
local function take_changes(reading, call, since, changes)
  local recorded, ending = checkpoints.of_call(reading.change_record, call.id, since)
  local result = reading.results[call.id] or {}
  result.summary = reading.later[call.id] or result.summary
  reading.later[call.id] = nil
  for _, change in ipairs(recorded) do
    -- Another of this call's files may have been on the damaged line.
    change.lost = change.beside_damage and not CHANGING[call.name] or nil
    changes[#changes + 1] = change
  end
  local expected = (CHANGING[call.name] or call.name == "nvim_rename") and result.succeeded and not result.summary
  if expected and checkpoints.count_files(recorded) == 0 then
    local path = located.of(call, text.of(call.args.path), reading.session.workspace.root)
    changes[#changes + 1] = { path = vim.uv.fs_realpath(path) or path, lost = true, at = since, number = 0 }
  end
  local cause = gaps_of(reading, call, recorded, ending)[1]
  if cause then
    local name, subject = tools.header(call)
    local gap = ("%s (%s)"):format(vim.trim(name .. " " .. text.one_line(subject, 60)), text.one_line(cause))
    changes[#changes + 1] = { gap = gap, call = call.id, at = since, number = #changes }
  end
  reading.results[call.id] = nil
end

---@param entry pivi.Entry|pivi.Call
---@return string
local function words_of(entry)
  local shell = entry.by_user and "!" .. text.of(entry.args.command)
  return text.head(shell or entry.title or entry.name or entry.text, 400)
end

---@param reading pivi.Reading
---@param stored table given from the last to the first
---@return pivi.Node
local function node_of(reading, stored)
  local message = type(stored.message) == "table" and stored.message or {}
  local since = type(message.timestamp) == "number" and message.timestamp or nil
  local node = { id = stored.id, parent = stored.parentId }
  local shown = entries.from_stored(stored)
  local changes = {}
  node.time = since and since / 1000
  node.words = shown[1] and words_of(shown[1])
  if message.role == "user" then
    node.prompt = entries.typed_content(message) or ""
  elseif message.role == "toolResult" then
    local result = { succeeded = message.isError ~= true, summary = summaries.of(message) }
    reading.results[text.of(message.toolCallId)] = result
  elseif stored.type == "custom" and stored.customType == slash.MOVE then
    node.move = type(stored.data) == "table" and stored.data.format == 1 and stored.data or {}
  elseif stored.customType == summaries.ENTRY then
    local summary, call = summaries.of_entry(stored)
    reading.later[call or ""] = reading.later[call or ""] or summary
  elseif stored.type == "session_info" then
    reading.name = reading.name or vim.trim(text.of(stored.name))
  elseif stored.type == "label" then
    node.label = { of = text.of(stored.targetId), text = type(stored.label) == "string" and stored.label or nil }
  end
  local has_run = message.stopReason ~= "aborted" and message.stopReason ~= "error"
  for _, entry in ipairs(message.role == "assistant" and shown or {}) do
    if entry.kind == "call" and has_run then
      take_changes(reading, entry --[[@as pivi.Call]], since or 0, changes)
    elseif entry.kind ~= "thinking" and entry.kind ~= "call" then
      node.answer = entry.text
    end
  end
  table.sort(changes, checkpoints.is_earlier)
  node.changes = changes[1] and changes or nil
  return node
end

---@param stored any
---@return boolean
local function is_entry(stored)
  return type(stored) == "table" and stored.type ~= "session" and type(stored.id) == "string"
end

---@param file? pivi.SessionFile
---@return table?
local function previous_of(file)
  while file do
    local stored = file:previous_entry()
    if stored == nil or is_entry(stored) then
      return stored or nil
    end
  end
end

---@param path? string of a session's file
---@param last? string an entry
---@param task pivi.Task
---@return table[] # the stored entries after it, the newest first; none if the file lacks it
function M.stored_after(path, last, task)
  local file = path and files.open(path)
  local newer = {}
  local stored = previous_of(file)
  while stored and stored.id ~= last do
    newer[#newer + 1] = stored
    stored = previous_of(file)
    task.pause()
  end
  if file then
    file:close()
  end
  return stored and newer or {}
end

---@param added table[] the entries since a move was asked for, the newest first
---@param leaf? string before it
---@return "noted"|"unnoted"|nil # whether Pi has moved, and if so whether the companion has stored its entry
function M.shows_move(added, leaf)
  local way
  for position, stored in ipairs(added) do
    local previous = added[position + 1]
    if stored.customType == slash.MOVE and type(stored.data) == "table" and stored.data.from ~= nil then
      return "noted"
    end
    way = stored.parentId ~= (previous and previous.id or leaf) and "unnoted" or way
  end
  return way
end

---@class pivi.Found
---@field nodes pivi.Node[] the newest first
---@field leaf? string
---@field name? string
---@field change_record pivi.ChangeRecord

---Reads the file, since Pi would hand a long session over as one record. Pi adds the rest, and names the leaf.
---@param session pivi.Session
---@param task pivi.Task
---@param file_alone? boolean Pi is not asked
---@return pivi.Found? # nil if Pi has ended
function M.all(session, task, file_alone)
  local file = session.info.file and files.open(session.info.file)
  local stored = previous_of(file)
  local last = stored and stored.id
  local response = file_alone and { success = true, data = { entries = {}, leafId = last } }
    or task.ask({ type = "get_entries", since = last })
  if not response.success then
    -- Another Pi has added to the file.
    stored = nil
    response = task.ask({ type = "get_entries" })
  end
  local found
  if response.success then
    task.await(function(go_on)
      capture.after_recording(session.workspace, go_on)
    end)
    found = { nodes = {}, leaf = response.data.leafId, change_record = checkpoints.read(session.workspace, task.pause) }
    local reading = { session = session, change_record = found.change_record, results = {}, later = {} }
    for newer in vim.iter(response.data.entries):rev() do
      table.insert(found.nodes, node_of(reading, newer))
      task.pause()
    end
    while stored do
      table.insert(found.nodes, node_of(reading, stored))
      stored = previous_of(file)
      task.pause()
    end
    found.name = reading.name ~= "" and reading.name or nil
  end
  if file then
    file:close()
  end
  return found
end

return M
