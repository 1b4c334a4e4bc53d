-- A stored session in a few lines: where the words were said, or else how it ends.
local scratch = require("pivi.base.scratch")
local search = require("pivi.session.stored.search")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")

local M = {}

local LAST_MESSAGES = 8
local MATCHES = 30
local MESSAGE_LINES = 8
local LINE_BYTES = 400
local LEAD_BYTES = 100
local namespace = vim.api.nvim_create_namespace("pivi.prior")

---@param words string
---@param wanted pivi.Word[]
---@return integer? byte at which the first of them stands; folding can shift that a little
local function first_place(words, wanted)
  local folded = search.fold(words)
  local first
  for _, word in ipairs(wanted) do
    local place = folded:find(word.folded, 1, true)
    first = place and math.min(place, first or place) or first
  end
  return first
end

---@param message pivi.Said
---@param wanted pivi.Word[]
---@param pause fun(): boolean?
---@return string[] # its lines that hold a word, or with no words its first ones
local function lines_of(message, wanted, pause)
  local lines = {}
  for line in message.text:gmatch("[^\n]+") do
    local place = not wanted[1] and 1 or first_place(line, wanted)
    if place and #lines == MESSAGE_LINES then
      lines[#lines + 1] = "  …"
      break
    elseif place then
      local rest = place > 2 * LEAD_BYTES and "…" .. text.tail(line, #line - place + LEAD_BYTES) or line
      lines[#lines + 1] = (message.by == "user" and not lines[1] and "❯ " or "  ") .. text.one_line(rest, LINE_BYTES)
    elseif pause() then
      break
    end
  end
  return lines
end

---@param buf integer
---@param lines string[]
local function write(buf, lines)
  scratch.modify(buf, function()
    vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  end)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  local by_user = false
  for row, line in ipairs(lines) do
    by_user = vim.startswith(line, "❯") or by_user and line ~= ""
    if by_user then
      local mark = { end_row = row, end_col = 0, hl_group = "PiviUser", hl_eol = true, strict = false }
      vim.api.nvim_buf_set_extmark(buf, namespace, row - 1, 0, mark)
    end
  end
end

---The preview that was asked for last. The others give up.
---@type table?
local latest

---Fills a buffer in the background.
---@param buf integer
---@param stored pivi.Stored
---@param wanted pivi.Word[]
function M.fill(buf, stored, wanted)
  local own = {}
  latest = own
  tasks.start({ label = "prior" }, "preview a session", function(task)
    local function pause()
      task.pause()
      return latest ~= own or not vim.api.nvim_buf_is_loaded(buf)
    end
    local messages = wanted[1] and search.matches(stored.path, wanted, MATCHES, pause) or {}
    local problem
    if not messages[1] then
      wanted = {}
      messages, problem = search.ending(stored.path, LAST_MESSAGES, pause)
    end
    local lines = problem and { "Broken: " .. text.one_line(problem), "" } or {}
    for _, message in ipairs(messages) do
      table.insert(vim.list_extend(lines, lines_of(message, wanted, pause)), "")
    end
    if not pause() then
      write(buf, lines[1] and lines or { "Nothing was said." })
    end
  end)
end

return M
