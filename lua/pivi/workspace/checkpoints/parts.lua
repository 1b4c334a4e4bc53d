-- The parts of a file's diff that can be kept or taken back one by one: its hunks, and all the rest.
local encoding = require("pivi.workspace.encoding")
local merge = require("pivi.workspace.checkpoints.merge")
local steps = require("pivi.workspace.checkpoints.steps")
local text = require("pivi.base.text")

local M = {}

local LINE_ENDS = { unix = "LF", dos = "CRLF", mac = "CR" }

---@param diff pivi.FileDiff
---@return boolean # whether it has text on both sides, and so more than one part
function M.is_divisible(diff)
  return diff.old ~= nil and diff.new ~= nil
end

---@param state? pivi.FileState
---@param content? pivi.Content
---@return string
function M.describe(state, content)
  if not state then
    return "no file"
  elseif state.kind ~= "file" then
    return state.kind == "link" and "link to " .. text.one_line(state.bytes) or "folder"
  end
  return ("%s, %s"):format(content and "text" or "binary", text.count(#state.bytes, "byte"))
end

---@param diff pivi.FileDiff
---@param name_of fun(path: string): string
---@return [string, string][] # what has changed besides its lines: the words for before, and for after
function M.facts(diff, name_of)
  local facts = {}
  ---@param pattern string
  ---@param old? any
  ---@param new? any
  local function add(pattern, old, new)
    facts[#facts + 1] = old and new and old ~= new and { pattern:format(old), pattern:format(new) } or nil
  end
  local from = diff.from or {}
  local to = diff.to or {}
  add("%s", diff.origin and name_of(diff.origin), name_of(diff.path))
  if diff.old and diff.new then
    local old = diff.old.format
    local new = diff.new.format
    local has_ends = diff.old.text:find("\n", 1, true) and diff.new.text:find("\n", 1, true)
    local has_letters = diff.old.text:find("[\128-\255]") and diff.new.text:find("[\128-\255]") or old.bomb or new.bomb
    add("%s", has_ends and LINE_ENDS[old.fileformat], LINE_ENDS[new.fileformat])
    add("%s", has_letters and old.fileencoding, new.fileencoding)
    add("%s byte-order mark", old.bomb and "a" or "no", new.bomb and "a" or "no")
    add("%s last newline", merge.is_ended(diff.old.text) and "a" or "no", merge.is_ended(diff.new.text) and "a" or "no")
  elseif diff.from and diff.to and (from.kind ~= to.kind or from.bytes ~= to.bytes) then
    facts[#facts + 1] = { M.describe(diff.from, diff.old), M.describe(diff.to, diff.new) }
  end
  add("mode %o", from.mode, to.mode)
  return facts
end

---@param diff pivi.FileDiff with text on both sides, or of a new file of text
---@param lines_of fun(hunk: pivi.DiffHunk): string[]? what is to stand in its place; none for the old lines
---@param with_rest boolean with its facts as they are after
---@return pivi.FileState? # nil if its encoding cannot hold those lines
function M.compose(diff, lines_of, with_rest)
  local spans = {}
  for _, hunk in ipairs(diff.hunks) do
    local lines = lines_of(hunk)
    spans[#spans + 1] = lines and { start = hunk.start, stop = hunk.stop, lines = lines }
  end
  local model = (with_rest and diff.new or diff.old) --[[@as pivi.Content]]
  local other = (with_rest and diff.old or diff.new) --[[@as pivi.Content]]
  local content = merge.join(merge.with_spans(diff.before, spans), merge.is_ended(model.text))
  local format = vim.deepcopy(model.format)
  -- A text with no line end, or with no letter past ASCII, shows nothing of that part of the file's format.
  if not model.text:find("\n", 1, true) then
    format.fileformat = other.format.fileformat
  end
  if not (format.bomb or other.format.bomb or model.text:find("[\128-\255]")) then
    format.fileencoding = other.format.fileencoding
  end
  local mode = (with_rest and diff.to or diff.from).mode
  return encoding.can_hold(content, format.fileencoding)
      and { kind = "file", bytes = encoding.encode(content, format), mode = mode }
    or nil
end

---@param diff pivi.FileDiff
---@param state? pivi.FileState that it is to have in place of what Pi left
---@param at_origin boolean under its old name, if it was renamed
---@return pivi.FileSteps[] # the way there
function M.way_to(diff, state, at_origin)
  if diff.origin and at_origin then
    return { { path = diff.path, steps = { { from = diff.to } } }, { path = diff.origin, steps = { { to = state } } } }
  end
  return { { path = diff.path, steps = { { from = diff.to, to = state } } } }
end

---@param ways pivi.FileSteps[] that take changes back, the newest first
---@param folders pivi.FileSteps[] that those changes made or removed
---@return pivi.FileSteps[] plan with the way back for the folders above its files
function M.plan_of(ways, folders)
  local above = {}
  local planned = {}
  for _, file in ipairs(ways) do
    planned[file.path] = true
    local step = file.steps[#file.steps]
    for folder in vim.fs.parents(file.path) do
      above[folder] = above[folder] or not (step.from and step.to)
    end
  end
  local back = vim.list_slice(ways)
  for _, folder in ipairs(folders) do
    local step = folder.steps[1]
    if above[folder.path] and not planned[folder.path] then
      back[#back + 1] = { path = folder.path, steps = { { from = step.to, to = step.from } } }
    end
  end
  return steps.join({}, back)
end

return M
