-- Lists a project's stored sessions, each with its name or first prompt.
local entries = require("pivi.session.conversation.entries")
local files = require("pivi.session.stored.file")
local json = require("pivi.base.json")
local locate = require("pivi.session.stored.locate")
local said = require("pivi.session.stored.said")
local scheduler = require("pivi.base.scheduler")
local text = require("pivi.base.text")

local M = {}

local GLANCE_BYTES = 8 * 1024
local BLOCK_BYTES = 256 * 1024
-- A name can be given at any point of a file. This much is searched, newest file first, before the list is shown.
local THOROUGH_BYTES = 64 * 1024 * 1024

---@class pivi.Stored
---@field path string
---@field id string
---@field modified number seconds since 1970
---@field name? string
---@field prompt? string the start of the first one
---@field scanned integer bytes looked at; a session file only grows

---@param stored pivi.Stored
---@return string
function M.title(stored)
  return stored.name or stored.prompt or "empty"
end

---@type table<string, pivi.Stored>
local known = {}

---Decodes only the lines that hold `needle`.
---@param block string whole lines
---@param needle string
---@param visit fun(record: table): boolean? true to stop
local function each_record_with(block, needle, visit)
  local start = 1
  local found = block:find(needle, 1, true)
  while found do
    local stop = block:find("\n", start, true) or #block
    if stop >= found then
      local record = json.record(block:sub(start, stop))
      if record and visit(record) then
        return
      end
      found = block:find(needle, stop, true)
    end
    start = stop + 1
  end
end

---@param stored pivi.Stored
---@param block string
local function read_block(stored, block)
  each_record_with(stored.prompt and "" or block, '"user"', function(record)
    if record.type == "message" and type(record.message) == "table" and record.message.role == "user" then
      stored.prompt = said.label(entries.typed_content(record.message))
      return true
    end
  end)
  -- A search is as fast as its first character is rare.
  each_record_with(block, '_info"', function(record)
    if record.type == "session_info" then
      stored.name = text.of(record.name) ~= "" and text.one_line(record.name) or nil
    end
  end)
end

---Reads on from where the last scan of this file stopped.
---@param file pivi.SessionFile
---@param stored pivi.Stored
---@param enough fun(): boolean
---@return boolean finished
local function scan(file, stored, enough)
  local length = stored.prompt and BLOCK_BYTES or GLANCE_BYTES
  while stored.scanned < file.size do
    -- Past the limit of a line, the session is listed as far as it was read. Opening it says why.
    local block, whole, last = file:lines_from(stored.scanned, length)
    read_block(stored, block)
    stored.scanned = stored.scanned + whole
    length = math.min(length * 4, BLOCK_BYTES)
    if last or enough() then
      return last
    end
  end
  return true
end

---Looks at a file's two ends alone.
---@param file pivi.SessionFile
---@param stored pivi.Stored
---@return pivi.Stored # a copy, as it is to be listed
local function glance(file, stored)
  if not stored.prompt then
    scan(file, stored, function()
      return stored.prompt ~= nil or stored.scanned > BLOCK_BYTES
    end)
  end
  local listed = vim.tbl_extend("force", {}, stored)
  read_block(listed, file:read(math.max(file.size - GLANCE_BYTES, 0), GLANCE_BYTES))
  return listed
end

---@param file pivi.SessionFile
---@return pivi.Stored
local function known_of(file)
  local stored = known[file.path]
  if not stored or stored.id ~= file.header.id or stored.scanned > file.size then
    stored = { path = file.path, id = file.header.id, scanned = 0, modified = 0 }
    known[file.path] = stored
  end
  return stored
end

---Visits files in slices.
---@param paths string[]
---@param visit fun(file: pivi.SessionFile, position: integer, spent: fun(): boolean): boolean false to come again
---@param callback? fun()
local function visit_all(paths, visit, callback)
  local position = 1
  local job = scheduler.job("prior", "list sessions", function(spent)
    while paths[position] do
      local file = files.open(paths[position])
      position = position + ((not file or visit(file, position, spent)) and 1 or 0)
      if file then
        file:close()
      end
      if spent() then
        return true
      end
    end
    return callback and callback()
  end)
  job:request()
end

---@param cwd string
---@param callback fun(list: pivi.Stored[]) newest first; a file that is no session is left out
function M.list(cwd, callback)
  local folder, flat = locate.folder(cwd)
  local candidates = locate.files(folder)
  local list = {}
  local unread = {}
  local allowance = THOROUGH_BYTES
  local paths = vim.tbl_map(function(candidate)
    return candidate.path
  end, candidates)
  visit_all(paths, function(file, position, spent)
    if flat and not locate.belongs(file.header, cwd) then
      return true
    end
    local stored = known_of(file)
    local before = stored.scanned
    stored.modified = candidates[position].modified
    if file.size - before > allowance then
      list[#list + 1] = glance(file, stored)
      unread[#unread + 1] = file.path
      return true
    end
    local finished = scan(file, stored, spent)
    allowance = allowance - (stored.scanned - before)
    list[#list + 1] = finished and stored or nil
    return finished
  end, function()
    callback(list)
    -- The next list has every name.
    visit_all(unread, function(file, _, spent)
      return scan(file, known_of(file), spent)
    end)
  end)
end

return M
