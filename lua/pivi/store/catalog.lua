-- Lists a project's stored sessions, each with its name or first prompt.
local entries = require("pivi.conversation.entries")
local files = require("pivi.store.file")
local json = require("pivi.json")
local locate = require("pivi.store.locate")
local scheduler = require("pivi.scheduler")
local text = require("pivi.text")

local M = {}

local BLOCK_BYTES = 256 * 1024

---@class pivi.Stored
---@field path string
---@field id string
---@field modified number seconds since 1970
---@field name? string
---@field prompt? string the start of the first one
---@field scanned integer bytes looked at; a session file only grows

---@type table<string, pivi.Stored>
local known = {}

---Decodes only the lines that hold `needle`.
---@param block string whole lines
---@param needle string
---@param visit fun(record: table): boolean? true to stop
local function each_record_with(block, needle, visit)
  local start, found = 1, block:find(needle, 1, true)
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
      stored.prompt = text.one_line(entries.text_of(record.message.content))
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

---A name can be given at any point, so the whole file is searched, once.
---@param file pivi.SessionFile
---@param stored pivi.Stored
---@param spent fun(): boolean
---@return boolean finished
local function scan(file, stored, spent)
  local length = BLOCK_BYTES
  while stored.scanned < file.size do
    local block = file:read(stored.scanned, length)
    local whole = #block
    while whole > 0 and block:byte(whole) ~= 10 do
      whole = whole - 1
    end
    if #block < length then
      read_block(stored, block)
      stored.scanned = stored.scanned + whole
      return true
    elseif whole == 0 then
      length = length * 2
    else
      read_block(stored, block:sub(1, whole))
      stored.scanned, length = stored.scanned + whole, BLOCK_BYTES
      if spent() then
        return false
      end
    end
  end
  return true
end

---@param cwd string
---@param callback fun(list: pivi.Stored[]) newest first; a file that is no session is left out
function M.list(cwd, callback)
  local folder, flat = locate.folder(cwd)
  local candidates, position, list = locate.files(folder), 1, {}
  scheduler
    .job("prior", "list sessions", function(spent)
      while candidates[position] do
        local path = candidates[position].path
        local file, finished = files.open(path), true
        if file and (not flat or locate.belongs(file.header, cwd)) then
          local stored = known[path]
          if not stored or stored.id ~= file.header.id or stored.scanned > file.size then
            stored = { path = path, id = file.header.id, scanned = 0, modified = 0 }
          end
          known[path], stored.modified = stored, candidates[position].modified
          finished = scan(file, stored, spent)
          list[#list + 1] = finished and stored or nil
        end
        if file then
          file:close()
        end
        position = position + (finished and 1 or 0)
        if spent() then
          return true
        end
      end
      callback(list)
    end)
    :request()
end

return M
