-- The overview's text: a line for each session, and below it what it waits for and the files that it changed.
local statusline = require("pivi.ui.statusline")
local text = require("pivi.base.text")
local waiting = require("pivi.session.waiting")

local M = {}

local MAX_CELLS = 110
local MIN_TASK_CELLS = 12
local NAMED_FILES = 20
local STATE_GROUPS = { idle = "PiviDim", exited = "PiviFailed" }

---@class pivi.OverviewRow
---@field chunks pivi.Chunks
---@field below pivi.Chunks[]

---@param words string
---@param cells integer
---@return string
local function padded(words, cells)
  local fitted = text.fit(words, cells)
  return fitted .. (" "):rep(cells - vim.api.nvim_strwidth(fitted))
end

---@param session pivi.Session
---@param brief pivi.Brief
---@param cells integer
---@return pivi.Chunks[]
local function details_of(session, brief, cells)
  local below = {}
  ---@param words string
  ---@param group string
  local function add(words, group)
    below[#below + 1] = { { text.fit("     " .. text.one_line(words, 1000), cells), group } }
  end
  if brief.waits then
    local subject = waiting.subject(session)
    local words = waiting.WORDS[brief.waits] .. (subject and ": " .. subject or "")
    add(words, brief.waits == "failed" and "PiviFailed" or "PiviWarning")
  end
  if brief.files > 0 then
    add(table.concat(vim.list_slice(session.tally.known.files, 1, NAMED_FILES), ", "), "PiviDim")
  end
  return below
end

---@param session pivi.Session
---@param brief pivi.Brief
---@param width integer of the window's text
---@return pivi.OverviewRow
function M.of(session, brief, width)
  local cells = math.min(width, MAX_CELLS)
  local number = ("%s%2d  "):format(brief.waits and "▸" or " ", brief.number)
  local state = padded(statusline.state_of(session, brief.state), 15)
  local files = brief.files > 0 and text.count(brief.files, "file") or ""
  local figures = (" %-6s %10s %8s"):format(brief.active and "active" or "", files, ("$%.2f"):format(brief.cost))
  local room = math.max(cells - vim.api.nvim_strwidth(number .. state .. figures), MIN_TASK_CELLS)
  return {
    chunks = {
      { number, brief.waits and "PiviWarning" or "PiviLineNumber" },
      { state, STATE_GROUPS[brief.state] or "PiviRunning" },
      { padded(text.one_line(brief.task or "empty"), room), brief.waits and "PiviStrong" },
      { figures, "PiviDim" },
    },
    below = details_of(session, brief, cells),
  }
end

return M
