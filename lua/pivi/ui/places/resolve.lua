-- Which file a name in an entry stands for, as far as that needs no search of the project.
local located = require("pivi.ui.tools.located")
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

-- How far from an entry the session's files are gathered, and how many of a command's folders are tried.
local NEAR_ENTRIES = 500
local MAX_FOLDERS = 8

-- Words of a command that are followed by the folder in which it works.
local INTO = { cd = true, pushd = true, ["-C"] = true, ["--prefix"] = true, ["--cwd"] = true, ["--dir"] = true }

---@class pivi.Scope the names of one entry
---@field private root string
---@field private conversation pivi.Conversation
---@field private index integer
---@field private folders string[] the likeliest first
---@field private touched? string[]
local Scope = {}
Scope.__index = Scope

---@param name string
---@return boolean # whether a file can have it
local function is_name(name)
  return not (name:find("%z") or name:find("^file:.*%%00"))
end

---@param command string
---@return string[] # its words, without their quotes
local function words_of(command)
  local words = {}
  local at = command:find("[^%s;&|()]")
  while at do
    local word = ""
    while command:find("^[^%s;&|()]", at) do
      local whole, piece = command:match('^("([^"]*)")', at)
      if not whole then
        whole, piece = command:match("^('([^']*)')", at)
      end
      if not whole then
        whole, piece = command:match("^(\\?(.[%w/._-]*))", at)
      end
      word = word .. piece
      at = at + #whole
    end
    words[#words + 1] = word
    at = command:find("[^%s;&|()]", at)
  end
  return words
end

---@param call pivi.Call
---@param root string
---@return string[] # where it may have worked, the last first
local function folders_of(call, root)
  local folders = { root }
  ---@param name string
  local function enter(name)
    -- A subshell's folder does not last, so any earlier one may be where the next step starts.
    for _, from in ipairs(#folders <= MAX_FOLDERS and is_name(name) and folders or {}) do
      local folder = paths.resolve(name, from)
      if vim.fn.isdirectory(folder) == 1 then
        table.insert(folders, 1, folder)
        return
      end
    end
  end
  local words = words_of(text.head(text.of(call.args.command), 2000))
  for position, word in ipairs(words) do
    if INTO[words[position - 1]] then
      enter(word)
    end
  end
  for folder in text.head(call.text, 100000):gmatch(": Entering directory [`']([^\n]*)'") do
    enter(folder)
  end
  return folders
end

---@param conversation pivi.Conversation
---@param index integer
---@param root string the session's folder
---@return pivi.Scope
function M.scope(conversation, index, root)
  local entry = conversation.entries[index]
  local folders = entry.kind == "call" and folders_of(entry --[[@as pivi.Call]], root) or { root }
  return setmetatable({ conversation = conversation, index = index, root = root, folders = folders }, Scope)
end

---@param path string
---@return boolean
local function is_file(path)
  local stat = vim.uv.fs_stat(path)
  return stat ~= nil and stat.type == "file"
end

---`go test` prints a file's name alone, and its package's path further down.
---@private
---@param name string
---@param line string
---@return string[] # the name under each end of that path
function Scope:in_package(name, line)
  local entry = self.conversation.entries[self.index]
  local at = entry.kind == "call" and name:find("^[^/]+%.go$") and entry.text:find(line, 1, true)
  local names = {}
  for verdict, package in (at and entry.text:sub(at) or ""):gmatch("\n(%a+) *\t(%S+)") do
    if verdict == "FAIL" or verdict == "ok" then
      for start in ("/" .. package):gmatch("()/") do
        names[#names + 1] = package:sub(start) .. "/" .. name
      end
      break
    end
  end
  return names
end

---@param name string
---@param line string the one that it stands in
---@return string? path of the file that has just that name
function Scope:exact(name, line)
  if not is_name(name) then
    return nil
  end
  local names = self:in_package(name, line)
  names[#names + 1] = name
  for _, each in ipairs(names) do
    for _, folder in ipairs(self.folders) do
      local path = paths.resolve(each, folder)
      if is_file(path) then
        return path
      end
    end
  end
end

---@param files string[]
---@param name string
---@return string[] # those that end in it
function M.ending_in(files, name)
  local ending = "/" .. name:gsub("^%./", "")
  return vim.tbl_filter(function(path)
    return vim.endswith(path, ending) and is_file(path)
  end, files)
end

---@private
---@return string[] # what the session has read, changed or attached, from this entry back and then on
function Scope:gather()
  local files = {}
  local seen = {}
  ---@param path string
  local function add(path)
    files[#files + 1] = not seen[path] and path or nil
    seen[path] = true
  end
  for distance = 0, 2 * NEAR_ENTRIES do
    local index = self.index + (distance <= NEAR_ENTRIES and -distance or distance - NEAR_ENTRIES)
    local entry = (self.conversation.entries[index] or {}) --[[@as pivi.Call]]
    local written = text.of(entry.kind == "attachment" and entry.name or entry.args and entry.args.path)
    if written ~= "" and is_name(written) then
      add(located.of(entry, written, self.root))
    end
    for _, file in ipairs(entry.changes and entry.changes.files or {}) do
      add(paths.resolve(file.path, self.root))
    end
  end
  return files
end

---@param mention pivi.Candidate
---@param line string the one that it stands in
---@return string[] paths several, if the session has touched more than one file of that name
---@return integer? start the bytes before its name
function Scope:files(mention, line)
  for _, reading in ipairs(mention.readings) do
    local exact = self:exact(reading.name, line)
    if exact then
      return { exact }, reading.start
    end
  end
  self.touched = self.touched or self:gather()
  for _, reading in ipairs(mention.readings) do
    local found = M.ending_in(self.touched, reading.name)
    if found[1] then
      return found, reading.start
    end
  end
  return {}
end

return M
