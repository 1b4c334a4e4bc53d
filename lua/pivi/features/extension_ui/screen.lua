-- Tells the companion the editor's sizes and colours, and the draft: what a component would ask a terminal for.
local link = require("pivi.features.extension_ui.link")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local views = require("pivi.ui.views")

local M = {}

-- The cells that the panel's windows have left of their text.
local GUTTER = 3
local MIN_WIDTH = 10

---@class pivi.Screen
---@field look? table as `Look` in companion/host/screen.ts
---@field told {look?: table, draft?: string} what the child has

---@return pivi.Screen
local function new()
  return { told = {} }
end

---@param value integer
---@return string
local function hex(value)
  return ("#%06x"):format(value)
end

---@return table
local function colours()
  local normal = vim.api.nvim_get_hl(0, { name = "Normal", link = false })
  local dark = vim.o.background == "dark"
  local palette = {}
  for index = 0, 15 do
    local value = vim.api.nvim_get_color_by_name(tostring(vim.g["terminal_color_" .. index]))
    palette[#palette + 1] = value >= 0 and hex(value) or nil
  end
  return {
    background = vim.o.background,
    trueColour = vim.o.termguicolors,
    fg = hex(normal.fg or dark and 0xffffff or 0),
    bg = hex(normal.bg or dark and 0 or 0xffffff),
    palette = #palette == 16 and palette or nil,
  }
end

---@param buf? integer
---@return integer? win one that shows it, in this tab page if there is one
local function window_of(buf)
  local here = buf and vim.fn.bufwinid(buf) or -1
  return here ~= -1 and here or buf and vim.fn.win_findbuf(buf)[1]
end

---@param session pivi.Session
---@return table
local function look_of(session)
  local view = views.of(session)
  local before = vim.tbl_get(session:slot(new), "look", "widths") or {}
  local prompt = window_of(view.prompt.buf)
  local transcript = vim.fn.getwininfo(window_of(view.transcript.buf) or -1)[1]
  local panel = prompt and vim.api.nvim_win_get_width(prompt) or math.min(before.panel or 100, vim.o.columns)
  local text = transcript and transcript.width - math.max(transcript.textoff, GUTTER) or before.transcript
  local widths = { panel = panel, prompt = panel - GUTTER, transcript = text or panel - GUTTER }
  for name, width in pairs(widths) do
    widths[name] = math.max(width, MIN_WIDTH)
  end
  return { columns = vim.o.columns, rows = vim.o.lines - vim.o.cmdheight, widths = widths, colours = colours() }
end

---@param session pivi.Session
function M.tell_draft(session)
  local told = session:slot(new).told
  local draft = link.of(session).hosted and session.draft:text()
  if draft and draft ~= (told.draft or "") then
    told.draft = draft
    link.ask(session, "draft", { text = draft })
  end
end

---@param session pivi.Session
function M.tell_look(session)
  local screen = session:slot(new)
  screen.look = look_of(session)
  if link.of(session).hosted and not vim.deep_equal(screen.look, screen.told.look) then
    screen.told.look = screen.look
    link.ask(session, "look", screen.look)
  end
end

---For a child that starts. It runs in a fast callback, so that a prompt in the editor does not hold Pi up.
---@param _ table
---@param caller pivi.SessionCaller
---@return table?
function M.look(_, caller)
  local screen = caller.session:slot(new)
  screen.told = { look = screen.look }
  return screen.look
end

---@param tell fun(session: pivi.Session)
---@return fun()
local function for_every_session(tell)
  local job = scheduler.job("extensions", "describe the editor", function()
    vim.tbl_map(tell, registry.live())
  end)
  job.throttled = true
  return function()
    job:request_paced()
  end
end

---@param group integer
function M.watch(group)
  local on_look = for_every_session(M.tell_look)
  local on_draft = for_every_session(M.tell_draft)
  vim.api.nvim_create_autocmd(
    { "VimResized", "WinResized", "TabEnter", "ColorScheme" },
    { group = group, callback = on_look }
  )
  vim.api.nvim_create_autocmd("BufWinEnter", { group = group, pattern = "pivi://*", callback = on_look })
  vim.api.nvim_create_autocmd(
    "OptionSet",
    { group = group, pattern = { "background", "termguicolors" }, callback = on_look }
  )
  vim.api.nvim_create_autocmd(
    { "TextChanged", "TextChangedI", "TextChangedP" },
    { group = group, pattern = "pivi://*/prompt*", callback = on_draft }
  )
end

return M
