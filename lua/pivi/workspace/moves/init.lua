-- Has buffers follow the files that were moved, and tells the user of those that are gone.
local buffers = require("pivi.workspace.buffers")
local disk = require("pivi.workspace.disk")
local notify = require("pivi.base.notify")
local pairing = require("pivi.workspace.moves.pairing")
local paths = require("pivi.base.paths")
local rename = require("pivi.workspace.moves.rename")
local search = require("pivi.workspace.moves.search")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")

local M = {}

---@class pivi.BufferMove
---@field buf integer
---@field from string
---@field to string
---@field base pivi.FileState|boolean as `rename.run` takes it
---@field is_done? true

---@alias pivi.MoveOutcome "followed"|"behind"|"taken"|"gone"

---The gravest first. Each has the words for one file, and for several.
---@type [pivi.MoveOutcome, string, string][]
local WORDS = {
  { "behind", "%s is now %s, and changed; your unsaved text is kept", "%d moved and changed under unsaved text" },
  { "taken", "%s is now %s, which has unsaved text; both are kept", "%d moved onto unsaved text, and stay" },
  { "gone", "%s was removed; its buffer keeps the text", "%d removed, whose buffers keep the text" },
  { "followed", "%s is now %s; its buffer follows", "%d moved, and their buffers follow" },
}

---@alias pivi.MoveNews {outcome: pivi.MoveOutcome, from: string, to?: string}[]

---One message for all, since each would take the place of the one before.
---@param root string
---@param news pivi.MoveNews
local function tell(root, news)
  local parts = {}
  local level = "info"
  for _, words in ipairs(WORDS) do
    local own = vim.tbl_filter(function(item)
      return item.outcome == words[1]
    end, news)
    level = own[1] and words[1] ~= "followed" and "warning" or level
    if own[2] then
      parts[#parts + 1] = words[3]:gsub("%%d", text.count(#own, "open file"))
    elseif own[1] then
      parts[#parts + 1] = words[2]:format(paths.label(root, own[1].from), paths.label(root, own[1].to or ""))
    end
  end
  if parts[1] then
    notify.brief(level, table.concat(parts, ". "))
  end
end

---@param path string
---@return boolean
local function has_unsaved_text(path)
  local buf = rename.buffer_named(path)
  return buf ~= nil and vim.bo[buf].modified
end

---@param list pivi.BufferMove[]
---@return pivi.MoveNews # of the buffers that the user knows of
local function follow(list)
  local news = {}
  for _, move in ipairs(list) do
    local buf = move.buf
    if vim.api.nvim_buf_is_valid(buf) and vim.uv.fs_stat(move.to) then
      local outcome = "taken"
      vim.b[buf].pivi_last_seen = nil
      if not has_unsaved_text(move.to) then
        vim.b[buf].pivi_former = vim.tbl_extend("force", vim.b[buf].pivi_former or {}, { [move.from] = true })
        outcome = rename.run(buf, move.to, move.base) and "followed" or "behind"
        move.is_done = true
      end
      news[#news + 1] = vim.bo[buf].buflisted and { outcome = outcome, from = move.from, to = move.to } or nil
    end
  end
  return news
end

---@return table<string, integer> # the buffers of files, also those that are only listed, by path
local function buffers_by_path()
  local found = {}
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    local name = vim.api.nvim_buf_get_name(buf)
    local is_listed = vim.bo[buf].buflisted and not vim.api.nvim_buf_is_loaded(buf)
    if vim.startswith(name, "/") and (is_listed or buffers.holds_file(buf)) then
      found[vim.fs.joinpath(paths.real(vim.fs.dirname(name)), vim.fs.basename(name))] = buf
    end
  end
  return found
end

---@alias pivi.FileHistory {seen?: pivi.LastSeen, former: table<string, true>} a buffer's file, and its earlier paths

---A file that has another in its place may only have been put aside as a backup, so its buffer stays.
---@param history pivi.FileHistory
---@param source pivi.PathStep
---@param target pivi.PathStep
---@param facts table<string, pivi.LastSeen?> by path
---@return any
local function is_moved_by_call(history, source, target, facts)
  return not source.to
    and (history.former[target.path] and not target.from or search.is_same_file(history.seen, facts[target.path]))
end

---With another file in its place, it goes back from a move over that one.
---@param history pivi.FileHistory
---@param source pivi.PathStep
---@param target pivi.PathStep
---@return any
local function is_moved_back(history, source, target)
  return history.former[target.path] and (not source.to or not target.from and target.to.bytes == source.from.bytes)
end

---@param steps pivi.PathStep[] one for each path
---@param is_known fun(history: pivi.FileHistory, source: pivi.PathStep, target: pivi.PathStep, facts: table): any
---@return pivi.BufferMove[]
local function moves_in(steps, is_known)
  local by_path = steps[2] and buffers_by_path() or {}
  local known = {}
  for path, buf in pairs(by_path) do
    known[path] = { seen = vim.b[buf].pivi_last_seen, former = vim.b[buf].pivi_former or {} }
  end
  local facts = vim.defaulttable(function(path)
    return disk.facts_of(path) or false
  end)
  local moved = pairing.of(steps, function(path)
    return known[path]
  end, function(source, target)
    return is_known(known[source.path], source, target, facts)
  end)
  local list = {}
  for _, step in ipairs(steps) do
    if moved[step.path] then
      local base = not (known[step.path].seen or {}).is_behind and step.from
      list[#list + 1] = { buf = by_path[step.path], from = step.path, to = moved[step.path], base = base }
    end
  end
  return list
end

---@param buf integer
---@return boolean
local function is_missing(buf)
  return vim.api.nvim_buf_is_valid(buf)
    and buffers.holds_file(buf)
    and not vim.b[buf].pivi_new
    and not vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf))
end

---@param seen? pivi.LastSeen
---@param path string
---@return boolean # whether the buffer has all that the file there has
local function is_unchanged(seen, path)
  return seen ~= nil and not seen.is_behind and (disk.facts_of(path) or {}).changed == seen.changed
end

---@param buf integer whose file is gone, which may have been only a backup
---@return string? # an earlier path of it that has a file again
local function former_file(buf)
  return (
    vim.iter(vim.spairs(vim.b[buf].pivi_former or {})):find(function(path)
      return vim.fn.filereadable(path) == 1
    end)
  )
end

---Looks for the files of buffers that have gone since pivi last saw them.
---@param root string
---@param news? pivi.MoveNews to be told with its own
---@return nil
function M.follow_missing(root, news)
  local missing = {}
  for _, buf in ipairs(buffers.all()) do
    if vim.b[buf].pivi_last_seen and is_missing(buf) then
      missing[buf] = vim.b[buf].pivi_last_seen
      vim.b[buf].pivi_last_seen = nil
    end
  end
  news = news or {}
  if not next(missing) then
    return tell(root, news)
  end
  tasks.start({ label = "editor" }, "look for moved files", function(task)
    local found = search.candidates(root, vim.tbl_values(missing), task)
    for buf, seen in vim.spairs(missing) do
      local from = is_missing(buf) and vim.api.nvim_buf_get_name(buf)
      local to = vim.iter(found):find(function(path)
        return search.is_same_file(seen, disk.facts_of(path))
      end) or from and former_file(buf)
      if from and to then
        vim.list_extend(news, follow({ { buf = buf, from = from, to = to, base = is_unchanged(seen, to) } }))
      elseif from and vim.bo[buf].buflisted then
        news[#news + 1] = { outcome = "gone", from = from }
      end
      task.pause()
    end
    tell(root, news)
  end)
end

---@param root string
---@param steps pivi.PathStep[] what a call has changed, one for each path
function M.follow_call(root, steps)
  if vim.v.exiting == vim.NIL then
    M.follow_missing(root, follow(moves_in(steps, is_moved_by_call)))
  end
end

---@param gone string a folder
---@param root string what it has become
function M.follow_folder(gone, root)
  local list = {}
  for path, buf in vim.spairs(buffers_by_path()) do
    local below = vim.fs.relpath(gone, path)
    local to = below and vim.fs.joinpath(root, below)
    list[#list + 1] = to and { buf = buf, from = path, to = to, base = is_unchanged(vim.b[buf].pivi_last_seen, to) }
  end
  tell(root, follow(list))
end

---@param plan pivi.FileSteps[]
---@return table<string, pivi.BufferMove> # the buffers that are to go with their files, by their paths now
function M.of_plan(plan)
  local steps = vim.tbl_map(function(file)
    return { path = file.path, from = file.steps[1].from, to = file.steps[#file.steps].to }
  end, plan)
  local moving = {}
  for _, move in ipairs(moves_in(steps, is_moved_back)) do
    moving[move.from] = not has_unsaved_text(move.to) and move or nil
  end
  return moving
end

---@param root string
---@param changes pivi.FileChange[] that have been made
function M.follow_plan(root, changes)
  local list = {}
  for _, change in ipairs(changes) do
    if change.move then
      change.move.base = change.move.base and change.stored or false
      list[#list + 1] = change.move
    end
  end
  tell(root, follow(list))
end

return M
