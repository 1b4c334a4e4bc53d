-- The page of the stored sessions in which some words were said, with a preview that follows the cursor.
local catalog = require("pivi.session.stored.catalog")
local keys = require("pivi.features.prior.keys")
local pages = require("pivi.ui.page")
local preview = require("pivi.features.prior.preview")
local registry = require("pivi.session.registry")
local reveal = require("pivi.ui.reveal")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local search = require("pivi.session.stored.search")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")
local viewer = require("pivi.ui.viewer")

local M = {}

-- As a query, it has no word for a session to lack.
local ALL = "*"

local SIDE_BY_SIDE_COLUMNS = 140
local MIN_ROWS = 8
local AGE_CELLS = 15
local namespace = vim.api.nvim_create_namespace("pivi.prior")

---@class pivi.PriorPage
---@field package win integer
---@field package buf integer
---@field package beside? {win: integer, buf: integer} the preview, if there is room for it
---@field package query string
---@field package words pivi.Word[]
---@field package found pivi.Stored[] one for each line but the last, which tells of the search
---@field package previewed? pivi.Stored
local Page = {}
Page.__index = Page

---@package
---@return pivi.Stored?
function Page:chosen()
  return vim.api.nvim_win_is_valid(self.win) and self.found[vim.api.nvim_win_get_cursor(self.win)[1]] or nil
end

---@package
function Page:follow_cursor()
  local stored = self:chosen()
  if self.beside and stored and stored ~= self.previewed and vim.api.nvim_win_is_valid(self.beside.win) then
    self.previewed = stored
    vim.api.nvim_win_set_cursor(self.beside.win, { 1, 0 })
    preview.fill(self.beside.buf, stored, self.words)
  end
end

---Writes the last line anew, and puts a session before it.
---@package
---@param words string
---@param stored? pivi.Stored
function Page:report(words, stored)
  local row = #self.found
  local lines = { words }
  if stored then
    local age = ("%%-%ds"):format(AGE_CELLS):format(text.age(os.time() - stored.modified))
    lines = { age .. catalog.title(stored), words }
    self.found[row + 1] = stored
  end
  vim.api.nvim_buf_clear_namespace(self.buf, namespace, row, -1)
  scratch.modify(self.buf, function()
    vim.api.nvim_buf_set_lines(self.buf, row, -1, true, lines)
  end)
  for position, line in ipairs(lines) do
    local dim = { end_col = position < #lines and AGE_CELLS or #line, hl_group = "PiviDim" }
    vim.api.nvim_buf_set_extmark(self.buf, namespace, row + position - 1, 0, dim)
  end
  self:follow_cursor()
end

---@package
---@param list pivi.Stored[]
---@param task pivi.Task
function Page:search(list, task)
  local function pause()
    task.pause()
    return not vim.api.nvim_buf_is_loaded(self.buf)
  end
  for position, stored in ipairs(list) do
    local fits = search.has_all(stored, self.words, pause)
    if pause() then
      return
    end
    self:report(("Searching… %d of %d"):format(position, #list), fits and stored or nil)
  end
  local all = text.count(#list, "stored session")
  self:report(self.words[1] and ("Found in %d of %s: %s"):format(#self.found, all, text.one_line(self.query)) or all)
end

---@package
---@param act fun(name: string)
---@param close fun()
function Page:open_preview(act, close)
  local buf = viewer.buffer("preview", {}, close)
  local wide = vim.o.columns >= SIDE_BY_SIDE_COLUMNS
  local rows = vim.api.nvim_win_get_height(self.win)
  local place = wide and { split = "right" } or { split = "below", height = math.floor(rows * 0.6) }
  local win = (wide or rows >= MIN_ROWS)
    and reveal.if_room(function()
      return vim.api.nvim_open_win(buf, false, place)
    end)
  if not win then
    scratch.delete(buf)
    return
  end
  self.beside = { win = win, buf = buf }
  vim.b[buf].pivi_of_sessions = true
  local look = { wrap = true, linebreak = true, breakindent = true, cursorline = false, winbar = "" }
  pages.set_up(win, "prior", keys, act, look)
  for _, word in ipairs(self.words[1] and vim.split(self.query, "%s+", { trimempty = true }) or {}) do
    vim.fn.matchadd("PiviMatch", [[\c\V]] .. vim.fn.escape(word, "\\"), 10, -1, { window = win })
  end
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = self.buf,
    callback = function()
      scheduler.outside(function()
        scratch.delete(buf)
      end)
    end,
  })
end

---Opens at once, and fills as sessions are found, the newest first.
---@param query string
---@param resume fun(stored: pivi.Stored)
function M.open(query, resume)
  local cwd = registry.folder()
  local windows, close = viewer.tab({ { name = "prior", lines = { "Searching…" } } })
  local self = setmetatable({ win = windows[1], buf = vim.api.nvim_win_get_buf(windows[1]), found = {} }, Page)
  self.query = query == ALL and "" or query
  self.words = search.words(self.query)
  local function leave()
    scratch.delete(self.beside and self.beside.buf)
    close()
  end
  local function act(name)
    local stored = self:chosen()
    if name == "search" then
      vim.ui.input({ prompt = "Search the stored sessions: ", default = self.query }, function(words)
        if words then
          leave()
          M.open(vim.trim(words), resume)
        end
      end)
    elseif stored then
      leave()
      resume(stored)
    end
  end
  vim.b[self.buf].pivi_of_sessions = true
  pages.set_up(self.win, "prior", keys, act)
  self:open_preview(act, leave)
  vim.api.nvim_create_autocmd("CursorMoved", {
    buffer = self.buf,
    callback = function()
      self:follow_cursor()
    end,
  })
  catalog.list(cwd, function(list)
    tasks.start({ label = "prior" }, "search the sessions", function(task)
      if vim.api.nvim_buf_is_loaded(self.buf) then
        self:search(list, task)
      end
    end)
  end)
end

return M
