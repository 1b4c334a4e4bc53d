-- Read-only text in a floating window or a tab page of its own. `q` closes it.
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local text = require("pivi.base.text")

local M = {}

---@param name string
---@param lines string[]
---@param close fun()
---@return integer buf wiped out with its window
function M.buffer(name, lines, close)
  local buf = scratch.buffer(name)
  vim.bo[buf].undolevels = -1
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  vim.bo[buf].bufhidden = "wipe"
  vim.bo[buf].modifiable = false
  vim.bo[buf].modeline = false
  vim.keymap.set("n", "<Plug>(pivi-close)", close, { buffer = buf, desc = "Close" })
  vim.keymap.set("n", "q", "<Plug>(pivi-close)", { buffer = buf, desc = "Close", nowait = true })
  return buf
end

---@param title string
---@param lines string[]
---@param headings? integer[] line numbers
---@param decorate? fun(buf: integer)
function M.float(title, lines, headings, decorate)
  local win
  local function close()
    if vim.api.nvim_win_is_valid(win) then
      vim.api.nvim_win_close(win, true)
    end
  end
  local buf = M.buffer("detail", lines, close)
  for _, line in ipairs(headings or {}) do
    local mark = { end_col = #lines[line], hl_group = "PiviHeading" }
    vim.api.nvim_buf_set_extmark(buf, vim.api.nvim_create_namespace("pivi.viewer"), line - 1, 0, mark)
  end
  if decorate then
    decorate(buf)
  end
  local width = math.max(math.min(vim.o.columns - 2, 110), 1)
  local most = math.max(vim.o.lines - 6, 1)
  local place =
    { relative = "editor", width = width, height = most, row = 1, col = math.floor((vim.o.columns - width) / 2) - 1 }
  vim.cmd.stopinsert()
  win = vim.api.nvim_open_win(
    buf,
    true,
    vim.tbl_extend("error", place, {
      style = "minimal",
      border = "rounded",
      title = (" %s "):format(text.fit(text.one_line(title), width - 2)),
    })
  )
  scratch.set_window_options(win, {
    wrap = true,
    linebreak = true,
    breakindent = true,
    smoothscroll = true,
    foldenable = false,
    foldcolumn = "1",
    winbar = "",
    winhighlight = "NormalFloat:Normal,FloatBorder:PiviLineNumber,FloatTitle:PiviTool,FoldColumn:Normal",
  })
  place.height = #lines < most and math.min(vim.api.nvim_win_text_height(win, {}).all, most) or most
  place.row = math.floor((most - place.height) / 2) + 1
  vim.api.nvim_win_set_config(win, place)
  vim.keymap.set("n", "<Esc>", "<Plug>(pivi-close)", { buffer = buf, desc = "Close" })
  vim.api.nvim_create_autocmd("WinLeave", {
    buffer = buf,
    once = true,
    callback = function()
      scheduler.outside(close)
    end,
  })
end

---Opens a tab page with one window for each text, side by side. Closing any of them closes all.
---@param texts {name: string, lines: string[]}[]
---@return integer[] windows
---@return fun() close
function M.tab(texts)
  local origin = vim.api.nvim_get_current_win()
  local windows = {}
  local function close()
    local closing = windows
    windows = {}
    for _, win in ipairs(closing) do
      if vim.api.nvim_win_is_valid(win) and vim.fn.tabpagenr("$") > 1 then
        vim.api.nvim_win_close(win, true)
      end
    end
    if vim.api.nvim_win_is_valid(origin) then
      vim.api.nvim_set_current_win(origin)
    end
  end
  vim.cmd.stopinsert()
  for position, shown in ipairs(texts) do
    local buf = M.buffer(shown.name, shown.lines, close)
    if position == 1 then
      vim.cmd("tab sbuffer " .. buf)
    else
      vim.api.nvim_open_win(buf, true, { split = "right" })
    end
    windows[position] = vim.api.nvim_get_current_win()
    vim.api.nvim_create_autocmd("WinClosed", {
      pattern = tostring(windows[position]),
      once = true,
      callback = function()
        -- Closed from another tab page, all of them go anyway, and the user stays there.
        if vim.list_contains(windows, vim.api.nvim_get_current_win()) then
          scheduler.outside(close)
        end
      end,
    })
  end
  return windows, close
end

return M
