-- The page that lists the live sessions, and follows them.
local canvases = require("pivi.ui.canvas")
local events = require("pivi.session.events")
local keys = require("pivi.features.overview.keys")
local pages = require("pivi.ui.page")
local registry = require("pivi.session.registry")
local rows = require("pivi.features.overview.rows")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local status = require("pivi.session.status")
local viewer = require("pivi.ui.viewer")

local M = {}

---By the names of the keys. An action that leads elsewhere calls `close` first.
---@alias pivi.OverviewActions table<string, fun(session: pivi.Session?, close: fun())>

---@type {win: integer, buf: integer, sessions: pivi.Session[], rows?: pivi.OverviewRow[]}?
local page

---@return boolean
local function is_open()
  return page ~= nil and vim.list_contains(vim.fn.win_findbuf(page.buf), page.win)
end

---@param buf integer
---@param list pivi.OverviewRow[]
local function write(buf, list)
  local lines = vim.tbl_map(function(row)
    return vim.iter(row.chunks):fold("", function(line, chunk)
      return line .. chunk[1]
    end)
  end, list)
  vim.api.nvim_buf_clear_namespace(buf, canvases.namespace, 0, -1)
  scratch.modify(buf, function()
    vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines[1] and lines or { "No session is running." })
  end)
  local canvas = canvases.new({ buf = buf, row = 0, from = 1, to = #list })
  for line, row in ipairs(list) do
    local column = 0
    for _, chunk in ipairs(row.chunks) do
      canvas:mark(line, column, { end_col = column + #chunk[1], hl_group = chunk[2] })
      column = column + #chunk[1]
    end
    canvas:mark(line, 0, { virt_lines = row.below })
  end
end

---@param wanted? pivi.Session to put the cursor on; else it stays with its session as others come and go
local function draw(wanted)
  if not (page and is_open()) then
    page = nil
    return
  end
  local cursor = vim.api.nvim_win_get_cursor(page.win)
  local at_cursor = wanted or page.sessions[cursor[1]]
  local width = vim.api.nvim_win_get_width(page.win) - 2
  page.sessions = registry.in_order()
  local list = {}
  for line, session in ipairs(page.sessions) do
    list[line] = rows.of(session, status.brief(session), width)
    cursor[1] = session == at_cursor and line or cursor[1]
  end
  if wanted or not vim.deep_equal(list, page.rows) then
    page.rows = list
    write(page.buf, list)
    vim.api.nvim_win_set_cursor(page.win, { math.max(math.min(cursor[1], #list), 1), cursor[2] })
  end
end

local drawing = scheduler.job("editor", "draw the overview", function()
  draw()
end)

local function follow()
  if page then
    drawing:request()
  end
end

events.on("changed", follow)

---@param actions pivi.OverviewActions
function M.open(actions)
  if page and is_open() then
    vim.api.nvim_set_current_win(page.win)
    return
  end
  local windows, close = viewer.tab({ { name = "overview", lines = {} } })
  local own = { win = windows[1], buf = vim.api.nvim_win_get_buf(windows[1]), sessions = {} }
  page = own
  vim.b[own.buf].pivi_of_sessions = true
  pages.set_up(own.win, "overview", keys, function(name)
    local session = own.sessions[vim.fn.line(".")]
    actions[name](session and not session:is("stopped") and session or nil, close)
  end)
  vim.api.nvim_create_autocmd({ "WinResized", "TabEnter" }, {
    group = vim.api.nvim_create_augroup("pivi.overview", {}),
    callback = follow,
  })
  draw(vim.iter(registry.in_order()):find(function(session)
    return status.brief(session).waits ~= nil
  end) or registry.active())
end

return M
