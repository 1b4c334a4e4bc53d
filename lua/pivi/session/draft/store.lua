-- Where the user's text is kept between editors: small private files, in one folder for each project.
local clock = require("pivi.base.clock")
local json = require("pivi.base.json")
local paths = require("pivi.base.paths")

local M = {}

local FORMAT = 1
M.MAX_BYTES = 256 * 1024 * 1024
local FOLDER_MODE = tonumber("700", 8)
local FILE_MODE = tonumber("600", 8)
local DAY = 24 * 60 * 60
local DAYS_WITHOUT_FOLDER = 90

---@class pivi.SavedText
---@field folder string the project's
---@field at number when it was written, in seconds since 1970

---@class pivi.SavedPrompt: pivi.SavedText
---@field text string

---@class pivi.Unsent: pivi.SavedText
---@field role "work"|"help"
---@field session? string its id
---@field file? string the session's
---@field text string the draft
---@field pending string[] sent by the user, and not seen in the conversation
---@field heard? pivi.Heard

---@alias pivi.SavedKind "unsent"|"prompt"

---@param value any
---@return boolean
local function is_text(value)
  return type(value) == "string"
end

---@type table<pivi.SavedKind, fun(saved: table): boolean>
local IS_WHOLE = {
  prompt = function()
    return true
  end,
  unsent = function(saved)
    local heard = saved.heard or { size = 0, messages = 0 }
    return is_text(saved.role)
      and is_text(saved.session or "")
      and is_text(saved.file or "")
      and vim.islist(saved.pending)
      and vim.iter(saved.pending):all(is_text)
      and type(heard) == "table"
      and type(heard.size) == "number"
      and type(heard.messages) == "number"
  end,
}

---@return string
local function root()
  return vim.fn.stdpath("state") .. "/pivi/drafts"
end

---@param text string
---@return string
local function digest(text)
  -- As JSON, since a Vim function takes no text with a NUL in it.
  return vim.fn.sha256(vim.json.encode(text)):sub(1, 32)
end

---@param folder string
---@return string
local function place_of(folder)
  return ("%s/%s"):format(root(), digest(vim.uv.fs_realpath(folder) or folder))
end

---@param kind pivi.SavedKind
---@param folder string
---@param key string any text
---@return string
function M.path(kind, folder, key)
  return ("%s/%s-%s.json"):format(place_of(folder), kind, digest(key))
end

---@param kind pivi.SavedKind
---@param folder string
---@return string[] paths
function M.list(kind, folder)
  local place = place_of(folder)
  local list = {}
  for name in vim.fs.dir(place) do
    list[#list + 1] = name:match("^(%a+)%-%x+%.json$") == kind and place .. "/" .. name or nil
  end
  return list
end

---The file has its old content or the new, whenever the editor is killed.
---@param path string
---@param saved table
---@return string? problem
function M.write(path, saved)
  local stamp = { format = FORMAT, at = clock.now() / 1000 }
  local content = vim.json.encode(vim.tbl_extend("force", saved, stamp))
  if #content > M.MAX_BYTES then
    return ("more than %d MB"):format(M.MAX_BYTES / 2 ^ 20)
  end
  -- If this fails, opening the file says why.
  pcall(vim.fn.mkdir, vim.fs.dirname(path), "p", FOLDER_MODE)
  local temporary = ("%s.%d.tmp"):format(path, vim.uv.os_getpid())
  local fd, _, problem = vim.uv.fs_open(temporary, "w", FILE_MODE)
  if not fd then
    return problem
  end
  local written, _, failure = vim.uv.fs_write(fd, content)
  failure = select(3, vim.uv.fs_close(fd)) or failure
  problem = failure or written ~= #content and "ENOSPC" or select(3, vim.uv.fs_rename(temporary, path))
  if problem then
    vim.uv.fs_unlink(temporary)
  end
  return problem
end

---@param path string
---@return table? saved nil with no problem if there is none
---@return string? problem
function M.read(path)
  local content, problem = paths.read(path, M.MAX_BYTES)
  if not content then
    return nil, vim.uv.fs_stat(path) and problem
  end
  local saved = json.decode(content)
  local is_whole = IS_WHOLE[vim.fs.basename(path):match("^%a+")]
  saved = type(saved) == "table" and saved or {}
  if type(saved.format) == "number" and saved.format > FORMAT then
    return nil, "is from a newer pivi"
  elseif saved.format == FORMAT and type(saved.at) == "number" and is_text(saved.folder) and is_text(saved.text) then
    if is_whole and is_whole(saved) then
      return saved
    end
  end
  return nil, "is damaged"
end

---@type table<string, true>
local reported = {}

---@param kind pivi.SavedKind
---@param folder string
---@param report fun(message: string) told once of each file that cannot be used
---@return {path: string, saved: table}[] # newest first
function M.read_all(kind, folder, report)
  local found = {}
  for _, path in ipairs(M.list(kind, folder)) do
    local saved, problem = M.read(path)
    found[#found + 1] = saved and { path = path, saved = saved }
    if problem and not reported[path] then
      reported[path] = true
      report(("a stored %s %s, and is left alone: %s"):format(kind == "unsent" and "draft" or kind, problem, path))
    end
  end
  table.sort(found, function(a, b)
    return a.saved.at > b.saved.at
  end)
  return found
end

---@param path string
---@return boolean
local function is_litter(path)
  local stat = vim.uv.fs_stat(path)
  local days = stat and (os.time() - stat.mtime.sec) / DAY or 0
  if vim.endswith(path, ".tmp") then
    return days > 1
  end
  local saved = days > DAYS_WITHOUT_FOLDER and M.read(path) or nil
  return saved ~= nil and not vim.uv.fs_stat(saved.folder)
end

---Removes what a kill has cut off, and the old texts of projects that are gone.
---@param pause fun() called between two files
function M.sweep(pause)
  for project in vim.fs.dir(root()) do
    local place = root() .. "/" .. project
    for name in vim.fs.dir(place) do
      if is_litter(place .. "/" .. name) then
        vim.uv.fs_unlink(place .. "/" .. name)
      end
      pause()
    end
    -- Only an empty one goes.
    vim.uv.fs_rmdir(place)
  end
end

return M
