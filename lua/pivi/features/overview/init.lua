-- Tells the user of sessions that are out of view, and notes when they have been looked at.
local events = require("pivi.session.events")
local notices = require("pivi.session.notices")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local status = require("pivi.session.status")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")
local waiting = require("pivi.session.waiting")

local M = {}

local TASK_CELLS = 24

---@param session pivi.Session
---@return boolean # whether this tab page has a window of it
function M.in_view(session)
  local own = views.buffers(session)
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):any(function(win)
    return vim.list_contains(own, vim.api.nvim_win_get_buf(win))
  end)
end

---@param session pivi.Session
---@param ending pivi.Ending
local function on_ended(session, ending)
  if M.in_view(session) then
    session.runs:mark_seen()
  elseif ending.outcome ~= "aborted" and not ending.told then
    local task = not session.agent.title and status.brief(session).task
    local who = session.label .. (task and (" (%s)"):format(text.fit(text.one_line(task), TASK_CELLS)) or "")
    local news = ending.cause and "failed: " .. ending.cause or "has finished"
    require("pivi.ui.waiting_notice").give(ending.cause and "warning" or "info", who .. " " .. news, function()
      return session.runs.unseen == ending
    end)
  end
end

---@type table<integer, pivi.WaitReason>
local shown_waits = {}

---Every panel tells of the sessions that wait.
local function spread_waits()
  local waits = {}
  for _, session in ipairs(registry.all()) do
    local number = session.number
    waits[number] = waiting.of(session)
  end
  if not vim.deep_equal(waits, shown_waits) then
    shown_waits = waits
    for _, session in ipairs(registry.with_help()) do
      session:changed()
    end
  end
end

---@param group integer
function M.watch(group)
  -- A job, so that a tab page which is only passed through does not count.
  local looking = scheduler.job("editor", "note what is in view", function()
    for _, session in ipairs(registry.with_help()) do
      if session.runs.unseen and M.in_view(session) then
        session.runs:mark_seen()
      end
    end
  end)
  vim.api.nvim_create_autocmd({ "BufWinEnter", "WinEnter" }, {
    group = group,
    callback = function()
      looking:request()
    end,
  })
  notices.set_in_view(M.in_view)
  events.on("ended", on_ended)
  events.on("changed", spread_waits)
  -- After a reload, the keys of a page that is still open would act on sessions that are gone.
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    scratch.delete(vim.api.nvim_buf_is_valid(buf) and vim.b[buf].pivi_of_sessions and buf or nil)
  end
end

return M
