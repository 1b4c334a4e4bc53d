-- The places that an entry's text names, and that exist.
local find = require("pivi.ui.places.find")
local project = require("pivi.ui.places.project")
local resolve = require("pivi.ui.places.resolve")

local M = {}

local MAX_LISTED = 2000

---@alias pivi.Finder fun(name: string): string[] the project's files that end in a name

---@class pivi.Named
---@field paths string[] more than one if the name is ambiguous
---@field start integer the bytes before it in its line
---@field stop integer
---@field line? integer
---@field column? integer

---@param name string
---@return boolean # whether it may be the end of a file's path
local function is_worth_a_search(name)
  return (name:find("%.%w+$") or name:find("^%u%a+file$")) ~= nil
    and not name:find("^[/~]")
    and not name:find("://", 1, true)
end

---@param pause fun() lets the editor read keys
---@param root string
---@return pivi.Finder # walks the project when it is first asked
function M.finder(pause, root)
  local files
  return function(name)
    if not is_worth_a_search(name) then
      return {}
    end
    files = files or project.files(pause, root)
    return resolve.ending_in(files[vim.fs.basename(name)] or {}, name)
  end
end

---@param scope pivi.Scope
---@param mention pivi.Candidate
---@param line string
---@param finder? pivi.Finder
---@return pivi.Named?
function M.named(scope, mention, line, finder)
  local paths, start = scope:files(mention, line)
  for _, reading in ipairs(mention.readings) do
    if finder and not paths[1] then
      paths, start = finder(reading.name), reading.start
    end
  end
  return paths[1]
    and { paths = paths, start = start, stop = mention.stop, line = mention.line, column = mention.column }
end

---@class pivi.Cursor
---@field scope pivi.Scope
---@field line string
---@field column integer the bytes before it

---@param cursor pivi.Cursor
---@param finder? pivi.Finder
---@return pivi.Named? on the one with a line that the cursor is on
---@return pivi.Named? near else a name that it is on, else the next place on the line, else the last
function M.at(cursor, finder)
  local skipped = math.max(cursor.column - find.LINE_BYTES / 2, 0)
  local line = cursor.line:sub(skipped + 1, skipped + find.LINE_BYTES)
  local column = cursor.column - skipped
  local near
  for _, mention in ipairs(find.all(line)) do
    local named = not (near and near.stop > column) and M.named(cursor.scope, mention, line, finder)
    if named and named.start <= column and column < named.stop then
      return named
    end
    near = named or near
  end
  for _, mention in ipairs(find.names_at(line, column)) do
    local named = M.named(cursor.scope, mention, line, finder)
    if named then
      return nil, named
    end
  end
  return nil, near
end

---@param pause fun() lets the editor read keys
---@param scope pivi.Scope
---@param lines string[]
---@param finder pivi.Finder
---@return pivi.Location[] # each once, with the text of its line. An ambiguous name gives all that it may mean.
function M.list(pause, scope, lines, finder)
  local locations = {}
  local seen = {}
  for number, whole in ipairs(lines) do
    local line = whole:sub(1, find.LINE_BYTES)
    for _, mention in ipairs(#locations < MAX_LISTED and find.all(line) or {}) do
      local named = M.named(scope, mention, line, finder) or { paths = {} }
      for _, path in ipairs(named.paths) do
        -- The list shows the place itself, so a line that starts with it need not.
        local words = vim.trim(line:sub(1, named.start):find("%S") and line or line:sub(named.stop + 1):gsub("^:", ""))
        local place = { path = path, line = named.line or 1, column = named.column }
        place.text = words ~= "" and words or vim.trim((lines[number + 1] or ""):sub(1, find.LINE_BYTES))
        local key = table.concat({ path, place.line, place.column or 0, place.text }, "\0")
        locations[#locations + 1] = not seen[key] and place or nil
        seen[key] = true
      end
    end
    pause()
  end
  return locations
end

return M
