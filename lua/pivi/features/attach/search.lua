-- The project's files that match what is typed. They are listed by another process and ranked in slices, so the
-- size of the tree costs no key its time.
local listing = require("pivi.features.attach.listing")
local scheduler = require("pivi.base.scheduler")

local M = {}

local BATCH = 200
local MAX_MATCHES = 50

---@class pivi.Index
---@field cwd? string
---@field parts? pivi.Listed[] nil until they are listed
---@field listing? boolean

---@type pivi.Index
local index = {}

---@type pivi.Work?
local work
local ranking = scheduler.job("editor", "rank files", function(spent)
  return work and work(spent)
end)

---Lists the files anew. The last list serves until then.
---@param cwd string
---@param on_listed fun()
function M.refresh(cwd, on_listed)
  index = index.cwd == cwd and index or { cwd = cwd }
  if index.listing then
    return
  end
  local own = index
  local arrived = scheduler.expect()
  own.listing = true
  listing.start(cwd, function(parts)
    own.parts = parts
    own.listing = false
    on_listed()
    arrived()
  end)
end

---@return boolean # whether neither program has named a file
function M.is_blind()
  return index.parts ~= nil and not index.parts[1]
end

---@param names string[]
---@param typed string
---@return {name: string, score: number}[]
local function score(names, typed)
  local scored = {}
  local found = typed == "" and { names, {}, {} } or vim.fn.matchfuzzypos(names, typed)
  local wanted = typed:lower()
  for position, name in ipairs(found[1]) do
    -- Neovim's score favours the start of a path, and people type the start of a file's name.
    local start = name:lower():find(wanted, name:match("^.*/()[^/]") or 1, true)
    local bonus = typed ~= "" and start and (name:sub(start - 1, start - 1):find("^/?$") and 2e6 or 1e6) or 0
    local depth = select(2, name:gsub("/.", ""))
    local points = found[3][position] and found[3][position] + bonus or -depth
    -- Once a folder is typed, its own entries come first.
    local is_inside = vim.endswith(typed, "/") and vim.startswith(name, typed)
    scored[position] = { name = name, score = is_inside and 3e6 - depth or points }
  end
  return scored
end

---@param best {name: string, score: number}[]
---@param names string[]
---@param typed string
---@return {name: string, score: number}[] # the best of both
local function merge(best, names, typed)
  local worst = best[MAX_MATCHES] and best[MAX_MATCHES].score or -math.huge
  for _, match in ipairs(score(names, typed)) do
    best[#best + 1] = match.score > worst and match or nil
  end
  table.sort(best, function(a, b)
    return a.score > b.score or (a.score == b.score and a.name < b.name)
  end)
  return vim.list_slice(best, 1, MAX_MATCHES)
end

---@param best {name: string}[]
---@return string[]
local function names_of(best)
  return vim.tbl_map(function(match)
    return match.name
  end, best)
end

---@param names string[]
---@param typed string
---@return string[] # those that match, best first
function M.rank(names, typed)
  return names_of(merge({}, names, typed))
end

function M.cancel()
  work = nil
end

---Finds files and their folders: at once in a small project. A new search takes the place of the last.
---@param typed string
---@param on_found fun(names: string[], more?: boolean) gets the best so far after the first slice, and again at the end
function M.find(typed, on_found)
  local next_name = listing.names(index.parts or {})
  local listed = index.parts ~= nil
  local best = {}
  local folders = {}
  work = function(spent)
    repeat
      local batch = {}
      local name
      repeat
        name = next_name()
        batch[#batch + 1] = name
        local folder = name and name:match("^(.*/).")
        while folder and not folders[folder] do
          folders[folder] = true
          batch[#batch + 1] = folder
          folder = folder:match("^(.*/).")
        end
      until not name or #batch >= BATCH
      best = merge(best, batch, typed)
      if not name then
        work = nil
        on_found(names_of(best), not listed or index.listing and not best[1])
        return false
      end
    until spent()
    return true
  end
  if work(scheduler.stopwatch()) then
    on_found(names_of(best), true)
    ranking:request()
  end
end

return M
