-- A tab page of read-only lines with keys of its own. A line is decorated when it first comes on screen.
local canvases = require("pivi.view.canvas")
local keys = require("pivi.branches.keys")
local scheduler = require("pivi.scheduler")
local scratch = require("pivi.scratch")
local viewer = require("pivi.ui.viewer")

local M = {}

local BLOCK_LINES = 50

local OPTIONS = {
  number = false,
  relativenumber = false,
  signcolumn = "no",
  foldcolumn = "0",
  statuscolumn = " ",
  colorcolumn = "",
  cursorline = true,
  list = false,
  spell = false,
  foldenable = false,
  fillchars = "eob: ",
}

---@class pivi.BranchPage
---@field kind "tree"|"changes"
---@field lines string[]
---@field cursor integer
---@field wrap boolean
---@field paint fun(canvas: pivi.Canvas)
---@field actions table<string, fun(line: integer, close: fun())> by the names of its keys

---@param kind "tree"|"changes"
local function list_keys(kind)
  local lines = vim.tbl_map(function(key)
    return (" %-6s %s"):format(next(key.keys), key.description)
  end, keys[kind])
  viewer.float("Keys of the " .. kind, lines)
end

---@param page pivi.BranchPage
---@param win integer
---@return string # the bar that names the main keys
local function map_keys(page, win)
  local buf, hints = vim.api.nvim_win_get_buf(win), {}
  local function close()
    vim.api.nvim_win_close(0, true)
  end
  local actions = vim.tbl_extend("error", page.actions, {
    keys = function()
      list_keys(page.kind)
    end,
  })
  for _, key in ipairs(keys[page.kind]) do
    local plug, lhs = ("<Plug>(pivi-%s)"):format(key.name), assert(next(key.keys))
    -- The viewer has mapped the key that closes.
    if actions[key.name] then
      vim.keymap.set("n", plug, function()
        actions[key.name](vim.fn.line("."), close)
      end, { buffer = buf, desc = key.description })
      vim.keymap.set("n", lhs, plug, { buffer = buf, desc = key.description, nowait = true })
    end
    hints[#hints + 1] = key.hint and ("%%#PiviTool#%s %%#PiviDim#%s"):format(lhs, key.hint)
  end
  return " " .. table.concat(hints, "  ")
end

---@param page pivi.BranchPage
---@param buf integer
local function paint_on_screen(page, buf)
  local painted = {}
  local job = scheduler.job("editor", "paint the " .. page.kind, function()
    for _, win in ipairs(vim.fn.win_findbuf(buf)) do
      -- One block more on either side, so that scrolling shows no bare line.
      local first, last = vim.fn.line("w0", win) - BLOCK_LINES, vim.fn.line("w$", win) + BLOCK_LINES
      for block = math.floor(math.max(first - 1, 0) / BLOCK_LINES), math.floor((math.min(last, #page.lines) - 1) / BLOCK_LINES) do
        if not painted[block] then
          painted[block] = true
          local from, to = block * BLOCK_LINES + 1, math.min((block + 1) * BLOCK_LINES, #page.lines)
          page.paint(canvases.new({ buf = buf, row = 0, count = #page.lines, from = from, to = to }))
        end
      end
    end
  end)
  local watcher = vim.api.nvim_create_autocmd({ "WinScrolled", "WinEnter" }, {
    callback = function()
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
end

---@param page pivi.BranchPage
function M.open(page)
  local win = viewer.tab({ { name = page.kind, lines = page.lines } })[1]
  local own = { winbar = map_keys(page, win), wrap = page.wrap }
  scratch.dress(win, "pivi-" .. page.kind, vim.tbl_extend("error", OPTIONS, own))
  vim.api.nvim_win_set_cursor(win, { page.cursor, 0 })
  paint_on_screen(page, vim.api.nvim_win_get_buf(win))
end

return M
