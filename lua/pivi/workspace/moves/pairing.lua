-- Tells from a set of changes where files went. The disk has no record of a move, so this goes by bytes and names.
local M = {}

-- As for git's renames.
local LEAST_LIKENESS = 0.5
-- A small edit changes most lines of a file as short as this.
local SHORT_BYTES = 1024
local MAX_COMPARED_BYTES = 1024 * 1024
local MAX_COMPARED_FILES = 50

---@class pivi.PathStep: pivi.Step
---@field path string

---@param a string
---@param b string
---@return integer # how many bytes they have in common at their ends
local function shared_ending(a, b)
  local length = 0
  while length < #a and a:byte(-length - 1) == b:byte(-length - 1) do
    length = length + 1
  end
  return length
end

---@param path string
---@param steps pivi.PathStep[]
---@return pivi.PathStep[] # those whose names are most like it first
local function by_name(path, steps)
  local ending = {}
  for _, step in ipairs(steps) do
    ending[step] = shared_ending(path, step.path)
  end
  local sorted = vim.list_slice(steps)
  table.sort(sorted, function(a, b)
    return ending[a] > ending[b] or ending[a] == ending[b] and a.path < b.path
  end)
  return sorted
end

---@param bytes string
---@param is_short boolean
---@return table<string, integer> # the bytes that each piece stands for
local function pieces_of(bytes, is_short)
  local pieces = {}
  if is_short then
    for start = 1, #bytes do
      local piece = bytes:sub(start, start + 3)
      pieces[piece] = (pieces[piece] or 0) + 1
    end
  else
    for line in bytes:gmatch("[^\n]*\n?") do
      local piece = vim.trim(line)
      pieces[piece] = (pieces[piece] or 0) + #line
    end
  end
  return pieces
end

---@param source pivi.PathStep
---@param targets pivi.PathStep[] new files
---@return pivi.PathStep?
local function most_alike(source, targets)
  local bytes = source.from.bytes
  local is_short = #bytes <= SHORT_BYTES
  local sized = vim.tbl_filter(function(target)
    local size = #target.to.bytes
    return math.min(size, #bytes) >= LEAST_LIKENESS * math.max(size, #bytes, 1)
  end, #bytes <= MAX_COMPARED_BYTES and targets or {})
  local own = sized[1] and pieces_of(bytes, is_short)
  local best
  local most = 0
  for _, target in ipairs(vim.list_slice(by_name(source.path, sized), 1, MAX_COMPARED_FILES)) do
    local shared = 0
    for piece, count in pairs(pieces_of(target.to.bytes, is_short)) do
      shared = shared + math.min(count, own[piece] or 0)
    end
    local likeness = shared / math.max(#bytes, #target.to.bytes)
    if likeness >= LEAST_LIKENESS and likeness > most then
      best = target
      most = likeness
    end
  end
  return best
end

---@param source pivi.PathStep
---@param targets pivi.PathStep[] with its bytes
---@param twins pivi.PathStep[] the removed files with those bytes
---@return pivi.PathStep?
local function copy_among(source, targets, twins)
  local target = by_name(source.path, targets)[1]
  if not target then
    return nil
  end
  local ending = shared_ending(source.path, target.path)
  -- All empty files are alike.
  local is_telling = source.from.bytes ~= "" or ending > #vim.fs.basename(source.path)
  return is_telling and ending >= shared_ending(by_name(target.path, twins)[1].path, target.path) and target or nil
end

---@param state? pivi.FileState
---@return boolean
local function is_file(state)
  return state ~= nil and state.kind ~= "folder"
end

---@param steps pivi.PathStep[] one for each path
---@param is_wanted fun(path: string): any
---@param is_known fun(source: pivi.PathStep, target: pivi.PathStep): any whether more than bytes says that it went there
---@return table<string, string> # the new path of each wanted file that has moved
function M.of(steps, is_wanted, is_known)
  local sources = {}
  local targets = {}
  local removed = {}
  for _, step in ipairs(steps) do
    local is_changed = not (step.from and step.to and step.from.bytes == step.to.bytes)
    sources[#sources + 1] = is_changed and is_file(step.from) and is_wanted(step.path) and step or nil
    targets[#targets + 1] = is_changed and is_file(step.to) and step or nil
    if is_file(step.from) and not is_file(step.to) then
      removed[step.from.bytes] = removed[step.from.bytes] or {}
      table.insert(removed[step.from.bytes], step)
    end
  end
  local moved = {}
  local taken = {}
  ---@param fits fun(source: pivi.PathStep, target: pivi.PathStep): any
  ---@param choose fun(source: pivi.PathStep, fitting: pivi.PathStep[]): pivi.PathStep?
  local function pair(fits, choose)
    for _, source in ipairs(sources) do
      local fitting = vim.tbl_filter(function(target)
        return not taken[target] and target ~= source and target.to.kind == source.from.kind and fits(source, target)
      end, moved[source.path] and {} or targets)
      local target = fitting[1] and choose(source, fitting)
      if target then
        moved[source.path] = target.path
        taken[target] = true
      end
    end
  end
  pair(is_known, function(source, fitting)
    return by_name(source.path, fitting)[1]
  end)
  pair(function(source, target)
    return not is_file(source.to) and target.to.bytes == source.from.bytes
  end, function(source, fitting)
    return copy_among(source, fitting, removed[source.from.bytes])
  end)
  pair(function(source, target)
    return not (is_file(source.to) or is_file(target.from) or removed[target.to.bytes])
  end, most_alike)
  return moved
end

return M
