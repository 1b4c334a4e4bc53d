-- Tells the user what came of a move.
local checkpoints = require("pivi.workspace.checkpoints")
local entries = require("pivi.session.conversation.entries")
local notify = require("pivi.base.notify")
local paths = require("pivi.base.paths")
local states = require("pivi.workspace.file_state")
local text = require("pivi.base.text")

local M = {}

local MAX_NAMED_FILES = 20

---@param lines string[]
---@return string
local function listed(lines)
  local kept = vim.list_slice(lines, 1, MAX_NAMED_FILES)
  kept[#kept + 1] = #lines > #kept and ("and %d more"):format(#lines - #kept) or nil
  return table.concat(kept, "\n")
end

---@param session pivi.Session
---@param move pivi.Move
---@param problems string[]
---@param stuck string[] why files could not be put back as they were
---@param by_file boolean a file is the cause
function M.of_failure(session, move, problems, stuck, by_file)
  local outcome = stuck[1] and "the rewind stopped part-way" or move.files and "nothing was rewound" or "nothing moved"
  local lines = { ("%s; %s"):format(table.remove(problems, 1), outcome) }
  -- An error would hold up the editor's exit.
  if vim.v.exiting == vim.NIL or stuck[1] then
    notify.brief("error", lines[1])
  end
  lines[#lines + 1] = problems[1] and listed(problems)
  lines[#lines + 1] = stuck[1] and "These files stay rewound:\n" .. listed(stuck)
  lines[#lines + 1] = by_file and ":Pi fork and :Pi tree can move the conversation alone." or nil
  session.live.conversation:append(entries.notice("error", table.concat(lines, "\n")))
end

---@param session pivi.Session
---@param move pivi.Move
---@param done pivi.FileChange[]
function M.of_rewind(session, move, done)
  local count = text.count(checkpoints.count_files(done), "file")
  local lines = {}
  local kept = {}
  for _, change in ipairs(done) do
    local name = paths.label(session.workspace.root, change.path)
    if not states.is_of_folder(change) then
      lines[#lines + 1] = (not change.to and "removed " or change.from and "restored " or "brought back ") .. name
    elseif not change.to and vim.uv.fs_lstat(change.path) then
      table.insert(kept, ("kept %s/, which holds other files"):format(name))
    end
  end
  local parts = {
    move.undo and ("Undid the rewind, in the conversation and %s"):format(count)
      or ("Rewound the conversation and %s"):format(count),
  }
  parts[#parts + 1] = lines[1] and listed(lines)
  parts[#parts + 1] = kept[1] and listed(kept)
  parts[#parts + 1] = move.gaps[1] and "Not covered, so not all of it is rewound:\n" .. listed(move.gaps)
  parts[#parts + 1] = move.undoable and ":Pi rewind undo takes this back." or nil
  session.live.conversation:append(entries.notice("warning", table.concat(parts, "\n")))
  if session:is("starting") then
    -- The restart replaces the transcript.
    notify.brief("warning", parts[1])
  end
end

return M
