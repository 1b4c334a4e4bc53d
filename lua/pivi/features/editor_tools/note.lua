-- What the model is told of the editor: where the user is, and what is unsaved. companion/note.ts passes on what is new.
local baseline = require("pivi.workspace.baseline")
local buffers = require("pivi.workspace.buffers")
local source = require("pivi.ui.source")

local M = {}

-- With the longest current file and the lines that the companion adds, a note then has at most 2,000 bytes.
local MAX_LIST_BYTES = 1300
local MAX_TAKEN_BACK = 10
local UNSAVED = "Unsaved buffers (read, grep and edit see their text; the shell sees the disk):"

---@param cwd string
---@return string file
---@return string place
local function describe_place(cwd)
  local win = source.find()
  if not win then
    return "none", "Current file: none"
  end
  local line, column = unpack(vim.api.nvim_win_get_cursor(win))
  local name = buffers.name(vim.api.nvim_win_get_buf(win), cwd)
  return name, ("Current file: %s, cursor at line %d, column %d"):format(name, line, column + 1)
end

---@param cwd string
---@return string
local function list_unsaved(cwd)
  local unsaved = vim.tbl_filter(function(buf)
    return vim.bo[buf].modified
  end, buffers.all())
  local lines = { #unsaved > 0 and UNSAVED or "Unsaved buffers: none" }
  local room = MAX_LIST_BYTES - #lines[1] - #"\n- and 100000 more"
  for position, buf in ipairs(unsaved) do
    local line = "- " .. buffers.name(buf, cwd)
    room = room - #line - 1
    lines[#lines + 1] = room >= 0 and line or ("- and %d more"):format(#unsaved - position + 1)
    if room < 0 then
      break
    end
  end
  return table.concat(lines, "\n")
end

---@param list string[]
---@return string?
local function list_taken_back(list)
  local newest = vim.list_slice(list, math.max(#list - MAX_TAKEN_BACK + 1, 1))
  return newest[1] and "In the files, the user:\n- " .. table.concat(newest, "\n- ")
end

---@param _ table
---@param caller pivi.WorkspaceCaller
---@return {file: string, place: string, unsaved: string, takenBack?: string}
function M.write(_, caller)
  baseline.take_all(caller.workspace.baselines)
  local file, place = describe_place(caller.workspace.root)
  local facts = { file = file, place = place, unsaved = list_unsaved(caller.workspace.root) }
  facts.takenBack = list_taken_back(caller.workspace.taken_back)
  return facts
end

return M
