-- Shows a message over the last rows of an editor that has no command line to show it in.
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local text = require("pivi.base.text")

local M = {}

local MAX_ROWS = 4
-- Someone who is typing gets this long to see it. After that the next key takes it away.
local LEAST_MS = 2000

local namespace = vim.api.nvim_create_namespace("pivi.message")

---@type integer?
local shown
---@type {message: string, group?: string}?
local waiting
---@type pivi.Job
local updating

function M.close()
  vim.on_key(nil, namespace)
  scratch.delete(shown)
  shown = nil
end

---@param message string
---@param group? string
local function open(message, group)
  local rows = math.max(math.min(math.floor(vim.o.lines / 4), MAX_ROWS), 1)
  local line = text.fit(text.one_line(message, 2000), rows * vim.o.columns - 1)
  shown = scratch.buffer()
  vim.bo[shown].bufhidden = "wipe"
  vim.api.nvim_buf_set_lines(shown, 0, -1, true, { line })
  local win = vim.api.nvim_open_win(shown, false, {
    relative = "editor",
    anchor = "SW",
    row = vim.o.lines,
    col = 0,
    width = vim.o.columns,
    height = math.min(math.ceil(vim.api.nvim_strwidth(line) / vim.o.columns), rows),
    style = "minimal",
    border = "none",
    focusable = false,
    noautocmd = true,
    zindex = 190,
  })
  local colours = "NormalFloat:" .. (group or "Normal")
  scratch.set_window_options(win, { wrap = true, linebreak = false, showbreak = "NONE", winhighlight = colours })
  local since = vim.uv.now()
  vim.on_key(function(_, typed)
    if typed ~= "" and vim.uv.now() - since >= LEAST_MS then
      updating:request()
    end
  end, namespace)
end

updating = scheduler.job("editor", "show a message", function()
  M.close()
  if waiting then
    open(waiting.message, waiting.group)
    waiting = nil
  end
end)

---@param message string
---@param group? string
function M.show(message, group)
  waiting = { message = message, group = group }
  updating:request()
end

return M
