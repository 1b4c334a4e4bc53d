-- Reads all of a session's entries, of every branch, and keeps what the tree needs of each.
local checkpoints = require("pivi.workspace.checkpoints")
local entries = require("pivi.session.conversation.entries")
local files = require("pivi.session.stored.file")
local located = require("pivi.ui.tools.located")
local slash = require("pivi.session.slash")
local text = require("pivi.base.text")

local M = {}

-- What these did must be in the record, if they succeeded.
local CHANGING = { edit = true, write = true }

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
---@field cwd string
---@field change_record pivi.ChangeRecord
---@field succeeded table<string, boolean> by the ids of calls that are yet to be read
---@field name? string the newest that the session was given

---@param reading pivi.Reading
---@param call pivi.Call
---@param since number when its message began
---@param changes table[] gets what it changed
local function take_changes(reading, call, since, changes)
  local count = #changes
  for _, change in ipairs(checkpoints.of_call(reading.change_record, call.id, since)) do
    -- Another of this call's files may have been on the damaged line.
    change.lost = change.beside_damage and not CHANGING[call.name] or nil
    changes[#changes + 1] = change
  end
  local expected = CHANGING[call.name] or call.name == "nvim_rename"
  if #changes == count and expected and reading.succeeded[call.id] then
    local path = located.of(call, text.of(call.args.path), reading.cwd)
    changes[count + 1] = { path = vim.uv.fs_realpath(path) or path, lost = true, number = 0 }
  end
  reading.succeeded[call.id] = nil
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
    node.prompt = message.content or ""
  elseif message.role == "toolResult" then
    reading.succeeded[text.of(message.toolCallId)] = message.isError ~= true
  elseif stored.type == "custom" and stored.customType == slash.MOVE then
    node.move = type(stored.data) == "table" and stored.data.format == 1 and stored.data or {}
  elseif stored.type == "session_info" then
    reading.name = reading.name or vim.trim(text.of(stored.name))
  elseif stored.type == "label" then
    node.label = { of = text.of(stored.targetId), text = type(stored.label) == "string" and stored.label or nil }
  end
  for _, entry in ipairs(message.role == "assistant" and shown or {}) do
    if entry.kind == "call" then
      take_changes(reading, entry --[[@as pivi.Call]], since or 0, changes)
    elseif entry.kind ~= "thinking" then
      node.answer = entry.text
    end
  end
  table.sort(changes, function(a, b)
    return a.number < b.number
  end)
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
    found = { nodes = {}, leaf = response.data.leafId, change_record = checkpoints.read(session.workspace, task.pause) }
    local reading = { cwd = session.workspace.root, change_record = found.change_record, succeeded = {} }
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
