-- Finds words in what was said in a stored session, on any branch and in any letter case.
-- Only the lines that may hold a word are decoded, and the decoded text decides.
local branches = require("pivi.session.stored.branch")
local files = require("pivi.session.stored.file")
local json = require("pivi.base.json")
local said = require("pivi.session.stored.said")

local M = {}

local BLOCK_BYTES = 128 * 1024
local SURE_LETTERS = 3
local NON_ASCII = "[\194-\244][\128-\191]+"

---@class pivi.Word
---@field folded string
---@field signs string[] a line of JSON that says the word holds one of these, with its ASCII in lower case

---@param words string
---@return string # with no difference of case left
function M.fold(words)
  -- Vimscript's strings cannot hold a NUL.
  return words:find("[\128-\255]") and (vim.fn.tolower((words:gsub("%z", " "))):gsub("ς", "σ")) or words:lower()
end

---JSON may escape anything but, in practice, ASCII's letters and digits.
---@param word string
---@return string[]
local function signs_of(word)
  local longest = ""
  for letters in word:gmatch("[a-zA-Z0-9_]+") do
    longest = #letters > #longest and letters or longest
  end
  local other = word:match(NON_ASCII)
  if other and #longest < SURE_LETTERS then
    return { vim.fn.tolower(other), vim.fn.toupper(other), other, "\\u" }
  end
  return { longest ~= "" and longest:lower() or '"role"' }
end

---@param query string
---@return pivi.Word[]
function M.words(query)
  return vim.tbl_map(function(word)
    return { folded = M.fold(word), signs = signs_of(word) }
  end, vim.split(query, "%s+", { trimempty = true }))
end

---@param folded string
---@param words pivi.Word[]
---@return pivi.Word[] # those that it lacks
local function lacking(folded, words)
  return vim.tbl_filter(function(word)
    return not folded:find(word.folded, 1, true)
  end, words)
end

---@param block string whole lines
---@param words pivi.Word[]
---@return fun(): string? # each line that has a sign of one of them
local function candidates(block, words)
  local lower = block:lower()
  local places = {}
  for _, word in ipairs(words) do
    for _, sign in ipairs(word.signs) do
      places[sign] = 0
    end
  end
  local start = 1
  return function()
    local nearest = math.huge
    for sign, place in pairs(places) do
      places[sign] = place >= start and place or lower:find(sign, start, true) or math.huge
      nearest = math.min(nearest, places[sign])
    end
    while nearest < math.huge do
      local first = start
      start = (block:find("\n", first, true) or #block) + 1
      if start > nearest then
        return block:sub(first, start - 1)
      end
    end
  end
end

---@param line string
---@return pivi.Said?
local function said_in(line)
  -- Results are most of a file, and say so near their start.
  local role = line:sub(1, 200):match('"message":{"role":"(%a+)"')
  local stored = role ~= "toolResult" and json.record(line)
  return stored and said.of(stored) or nil
end

---@param path string
---@param wanted fun(): pivi.Word[] asked anew for each block
---@param visit fun(message: pivi.Said): boolean? true to stop
---@param pause fun(): boolean? true to stop
local function scan(path, wanted, visit, pause)
  local file = files.open(path)
  local offset = 0
  local over = false
  while file and not over do
    local block, whole, last = file:lines_from(offset, BLOCK_BYTES)
    offset = offset + whole
    for line in candidates(block, wanted()) do
      local message = said_in(line)
      if message and visit(message) or pause() then
        last = true
        break
      end
    end
    over = last or pause() or false
  end
  if file then
    file:close()
  end
end

---@param stored pivi.Stored
---@param words pivi.Word[]
---@param pause fun(): boolean? true to give up
---@return boolean # whether each word is in its name, or was said somewhere in it
function M.has_all(stored, words, pause)
  local missing = lacking(M.fold(stored.name or ""), words)
  if missing[1] then
    scan(stored.path, function()
      return missing
    end, function(message)
      missing = lacking(M.fold(message.text), missing)
      return not missing[1]
    end, pause)
  end
  return not missing[1]
end

---@param path string
---@param words pivi.Word[]
---@param most integer
---@param pause fun(): boolean? true to give up
---@return pivi.Said[] # the messages that hold the most of the words first, and else in the file's order
function M.matches(path, words, most, pause)
  local by_lack = {}
  scan(path, function()
    return words
  end, function(message)
    local lack = #lacking(M.fold(message.text), words)
    by_lack[lack] = by_lack[lack] or {}
    table.insert(by_lack[lack], lack < #words and #by_lack[lack] < most and message or nil)
    return #(by_lack[0] or {}) == most
  end, pause)
  local found = {}
  for _, messages in vim.spairs(by_lack) do
    vim.list_extend(found, messages)
  end
  return vim.list_slice(found, 1, most)
end

---@param path string
---@param most integer
---@param pause fun(): boolean? true to give up
---@return pivi.Said[] # the last messages of the branch that a resume shows, oldest first
---@return string? problem why a resume would refuse it, as far as it was read
function M.ending(path, most, pause)
  local file, problem = files.open(path)
  if not file then
    return {}, "the file " .. problem
  end
  local found = {}
  local branch = branches.new(file.header.version, function(stored)
    found[#found + 1] = said.of(stored)
  end)
  repeat
    local stored
    stored, problem = file:previous_entry()
    problem = problem or stored and branch:take(stored) or stored == nil and branch:finish() or nil
  until problem or stored == nil or #found >= most or pause()
  file:close()
  return vim.iter(found):rev():totable(), problem
end

return M
