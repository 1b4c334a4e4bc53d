-- The demo's Neovim config: the sample file, a request that is ready to send, and a line that says what to do next.
local REQUEST = "Three apples cost as much as one. Fix it."
local FIX = "item.price * quantity"
-- The sample's line with the bug, and the ghost text below it.
local CODE_ROWS = 8

vim.o.number = true
vim.o.swapfile = false
vim.o.showtabline = 2
vim.o.statusline = " %f %m"
-- An undone edit should not stand in the way of :qa.
vim.o.autowriteall = true

---@type integer
local sample
local was_fixed = false
local was_asked = false

---@return string # with keys in braces
local function next_step()
  local fixed = table.concat(vim.api.nvim_buf_get_lines(sample, 0, -1, true)):find(FIX, 1, true) ~= nil
  local running = require("pivi").status().running
  was_fixed = was_fixed or fixed
  was_asked = was_asked or running
  if running then
    return "Pi is at work. Only its model is scripted."
  elseif vim.fn.mode() == "i" then
    return vim.bo.filetype == "pivi-prompt" and "{Ctrl-S} sends. {Esc} leaves Insert mode."
      or "{Esc} leaves Insert mode."
  elseif fixed then
    return vim.api.nvim_get_current_buf() == sample and "Press {u} to undo Pi's edit."
      or "Fixed. Press {Ctrl-W t} to go to the code, then {u} to undo."
  elseif was_asked then
    return (was_fixed and "Undone. " or "") .. "Try {:Pi ask fix it} again, or {:help pivi}."
  end
  return vim.bo.filetype == "pivi-prompt" and "Press {Enter} to send the request in the prompt."
    or "Type {:Pi ask fix it} to watch Pi fix this bug."
end

local function show_hint()
  local hint = " pivi demo │ " .. (vim.api.nvim_buf_is_valid(sample) and next_step() or "") .. "%<%= {:qa} quits "
  vim.o.tabline = "%#Pmenu#" .. hint:gsub("{(.-)}", "%%#DemoKey#%1%%#Pmenu#")
end

local function make_room_for_code()
  local win = vim.fn.win_findbuf(sample)[1]
  if win and vim.api.nvim_win_get_height(win) < CODE_ROWS and vim.o.lines >= 3 * CODE_ROWS then
    vim.api.nvim_win_set_height(win, CODE_ROWS)
  end
end

-- The model's socket closes when the demo's own process ends, even by SIGKILL.
local function quit_with_demo()
  local socket = assert(vim.uv.new_pipe())
  socket:connect(vim.env.PIVI_MODEL_SOCKET, function()
    socket:read_start(vim.schedule_wrap(function()
      vim.cmd("qall!")
    end))
  end)
end

local function start()
  quit_with_demo()
  vim.cmd(
    "silent! helptags " .. vim.fn.fnameescape(vim.fs.dirname(vim.api.nvim_get_runtime_file("doc/pivi.txt", false)[1]))
  )
  vim.api.nvim_set_hl(0, "DemoKey", { link = "PmenuSel" })
  vim.cmd("silent edit cart.js")
  sample = vim.api.nvim_get_current_buf()
  -- In Normal mode Enter sends, and :qa works at once.
  vim.g.pivi_start_insert = false
  vim.cmd.Pi()
  vim.g.pivi_start_insert = nil
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { REQUEST })
  make_room_for_code()
  show_hint()
  local refresh = vim.schedule_wrap(show_hint)
  vim.api.nvim_create_autocmd({ "TextChanged", "BufEnter", "ModeChanged" }, {
    callback = function()
      refresh()
    end,
  })
  vim.api.nvim_create_autocmd("User", {
    pattern = "PiviStatus",
    callback = function()
      refresh()
    end,
  })
  vim.api.nvim_create_autocmd("VimResized", { callback = make_room_for_code })
end

vim.api.nvim_create_autocmd("VimEnter", { once = true, nested = true, callback = start })
