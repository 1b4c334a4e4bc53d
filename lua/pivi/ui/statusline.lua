-- The line between the transcript and the prompt.
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

-- Each window takes the first layout that fits it.
M.EXPRESSION =
  "%{%get(b:, 'pivi_status', [])->copy()->filter('v:val.width <= winwidth(0)')->get(0, {})->get('line', '')%}"

local SIGNS = { idle = "○", exited = "✗", stopped = "■" }
local MAX_PART_BYTES = 80
local NAME_CELLS = 16

---@param parts string[]
---@return string
local function joined(parts)
  return table.concat(
    vim.tbl_map(function(part)
      return text.one_line(part, MAX_PART_BYTES)
    end, parts),
    " · "
  )
end

---@param words string
---@return string # safe from being read as a status line's items
local function literal(words)
  return (words:gsub("%%", "%%%%"))
end

---@param session pivi.Session
---@param state string
---@return string # with its sign
function M.state_of(session, state)
  return ("%s %s"):format(SIGNS[state] or "●", session.info.retry and "retrying " .. session.info.retry or state)
end

---@param session pivi.Session
---@param status pivi.Status
---@return string?
local function others_waiting(session, status)
  local others = vim.tbl_filter(function(brief)
    return brief.waits ~= nil and brief.number ~= session.number
  end, status.sessions or {})
  if #others ~= 1 then
    return others[1] and ("▸ %d sessions wait"):format(#others)
  end
  local name = others[1].name and text.fit(text.one_line(others[1].name), NAME_CELLS)
  return ("▸ %s waits"):format(name or ("session " .. others[1].number))
end

---@param session pivi.Session
---@param status pivi.Status
---@return string
local function right_side(session, status)
  local parts = { others_waiting(session, status) }
  for _, words in vim.spairs(views.of(session).badges) do
    parts[#parts + 1] = words
  end
  parts[#parts + 1] = status.questions and text.count(status.questions, "question") or nil
  parts[#parts + 1] = status.queue > 0 and ("%d queued"):format(status.queue) or nil
  parts[#parts + 1] = status.tokens > 0 and status.context and ("%.0f%% context"):format(status.context) or nil
  parts[#parts + 1] = status.cost > 0 and ("$%.2f"):format(status.cost) or nil
  return joined(parts)
end

---With little room the thinking level gives way, then the model, and only then is the name cut.
---@param session pivi.Session
---@param status pivi.Status
---@return {width: integer, line: string}[] # the widest first
local function layouts_of(session, status)
  local lead = M.state_of(session, status.state)
  local right = right_side(session, status)
  local left = { lead, status.name or views.of(session).title }
  local layouts = {}
  local kept = #left
  left[#left + 1] = status.model
  left[#left + 1] = status.thinking ~= "off" and status.thinking or nil
  for count = #left, kept, -1 do
    local rest = joined(vim.list_slice(left, 1, count)):sub(#lead + 1)
    layouts[#layouts + 1] = {
      width = count > kept and vim.api.nvim_strwidth((" %s%s %s "):format(lead, rest, right)) or 0,
      line = (" %s%%<%s%%= %s "):format(lead, literal(rest), literal(right)),
    }
  end
  return layouts
end

---@param session pivi.Session
---@param status pivi.Status
function M.update(session, status)
  local layouts = layouts_of(session, status)
  for _, buf in ipairs(views.buffers(session)) do
    if not vim.deep_equal(vim.b[buf].pivi_status, layouts) then
      vim.b[buf].pivi_status = layouts
      vim.api.nvim__redraw({ buf = buf, statusline = true, winbar = true, flush = false })
    end
  end
end

return M
