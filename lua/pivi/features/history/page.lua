-- A tab page of read-only lines with keys of its own. A line is decorated when it first comes on screen.
local canvases = require("pivi.ui.canvas")
local notify = require("pivi.base.notify")
local page_keys = require("pivi.features.history.keys")
local pages = require("pivi.ui.page")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local viewer = require("pivi.ui.viewer")

local M = {}

local BLOCK_LINES = 50
local WAITING = "Reading the session…"
local UNREAD = "Pi ended before it could read the session."

---@class pivi.BranchPage
---@field lines string[]
---@field cursor integer
---@field paint fun(canvas: pivi.Canvas, known: table) `known` is kept until the page is painted anew
---@field actions table<string, pivi.PageAction> by the names of its keys

---@alias pivi.PageAction fun(line: integer, close: fun(), repaint: fun())

---@param page pivi.BranchPage
---@param buf integer
---@return fun() repaint
local function paint_on_screen(page, buf)
  local painted = {}
  local known = {}
  local job = scheduler.job("editor", "paint a page", function()
    for _, win in ipairs(vim.fn.win_findbuf(buf)) do
      -- One block more on either side, so that scrolling shows no bare line.
      local first = vim.fn.line("w0", win) - BLOCK_LINES
      local last = vim.fn.line("w$", win) + BLOCK_LINES
      for block = math.floor(math.max(first - 1, 0) / BLOCK_LINES), math.floor((math.min(last, #page.lines) - 1) / BLOCK_LINES) do
        if not painted[block] then
          painted[block] = true
          local from = block * BLOCK_LINES + 1
          local to = math.min((block + 1) * BLOCK_LINES, #page.lines)
          page.paint(canvases.new({ buf = buf, row = 0, count = #page.lines, from = from, to = to }), known)
        end
      end
    end
  end)
  local function repaint()
    if vim.api.nvim_buf_is_valid(buf) then
      vim.api.nvim_buf_clear_namespace(buf, canvases.namespace, 0, -1)
    end
    painted = {}
    known = {}
    job:request()
  end
  local watcher = vim.api.nvim_create_autocmd({ "WinScrolled", "WinEnter" }, {
    callback = function(event)
      -- The user may be back from changing a file.
      if event.event == "WinEnter" and event.buf == buf then
        repaint()
      end
      job:request()
    end,
  })
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buf,
    callback = function()
      vim.api.nvim_del_autocmd(watcher)
    end,
  })
  job:request()
  return repaint
end

---@alias pivi.PageFiller fun(page?: pivi.BranchPage|string) takes the page, why there is none, or nil if Pi has ended

---Opens at once, so that keys which are typed before its lines are ready do not go to a file.
---@param kind "tree"|"changes"
---@return pivi.PageFiller
function M.open(kind)
  local windows, close = viewer.tab({ { name = kind, lines = { WAITING } } })
  local win = windows[1]
  local buf = vim.api.nvim_win_get_buf(windows[1])
  ---@type pivi.BranchPage?
  local shown
  local repaint
  pages.set_up(win, kind, page_keys[kind], function(name)
    if shown then
      shown.actions[name](vim.fn.line("."), close, repaint)
    end
  end, { wrap = kind == "changes" })
  return function(page)
    if not vim.list_contains(vim.fn.win_findbuf(buf), win) then
      return
    elseif type(page) == "string" then
      -- Closing goes back to the earlier window, which is wrong once the user has left the page.
      if vim.api.nvim_get_current_win() == win then
        close()
      end
      scratch.delete(buf)
      return notify.info(page)
    end
    scratch.modify(buf, function()
      -- Pi's end is told here, since a message would replace the one that gives its cause.
      vim.api.nvim_buf_set_lines(buf, 0, -1, true, page and page.lines or { UNREAD })
    end)
    shown = page
    if page then
      vim.api.nvim_win_set_cursor(win, { page.cursor, 0 })
      repaint = paint_on_screen(page, buf)
    end
  end
end

return M
