-- The line between the transcript and the prompt.
local extension_ui = require("pivi.session.extension_ui")
local text = require("pivi.text")

local M = {}

M.EXPRESSION = "%{%get(b:, 'pivi_status', '')%}"

local SIGNS = { idle = "○", exited = "✗", stopped = "■" }

---@param words string
---@return string # safe from being read as a status line's items
local function literal(words)
  return (text.one_line(words, 80):gsub("%%", "%%%%"))
end

---@param session pivi.Session
---@param status pivi.Status
---@return string
local function render(session, status)
  local state = session.state.retry and "retrying " .. session.state.retry or status.state
  local left = { ("%s %s"):format(SIGNS[status.state] or "●", state) }
  local extensions = extension_ui.of(session)
  local name = status.name or extensions.title
  left[#left + 1] = name and literal(name)
  left[#left + 1] = status.model and literal(status.model)
  left[#left + 1] = status.thinking and status.thinking ~= "off" and literal(status.thinking) or nil
  local right = {}
  for _, words in vim.spairs(extensions.statuses) do
    right[#right + 1] = literal(words)
  end
  right[#right + 1] = status.queue > 0 and ("%d queued"):format(status.queue) or nil
  right[#right + 1] = status.tokens > 0 and status.context and ("%.0f%%%% context"):format(status.context) or nil
  right[#right + 1] = status.cost > 0 and ("$%.2f"):format(status.cost) or nil
  return (" %s%%<%s%%= %s "):format(left[1], table.concat(left, " · "):sub(#left[1] + 1), table.concat(right, " · "))
end

---@param session pivi.Session
---@param status pivi.Status
function M.update(session, status)
  local line = render(session, status)
  for _, buf in pairs({ session.transcript.buf, session.prompt.buf }) do
    if vim.b[buf].pivi_status ~= line then
      vim.b[buf].pivi_status = line
      vim.api.nvim__redraw({ buf = buf, statusline = true, winbar = true, flush = false })
    end
  end
end

return M
