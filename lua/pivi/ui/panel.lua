-- The two windows of a session: the transcript, and the prompt below it.
local by_buffer = require("pivi.ui.transcript.by_buffer")
local config = require("pivi.base.config")
local gutter = require("pivi.ui.transcript.gutter")
local prompts = require("pivi.ui.prompt")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local scroll = require("pivi.ui.transcript.scroll")
local source = require("pivi.ui.source")
local statusline = require("pivi.ui.statusline")
local views = require("pivi.ui.views")

local M = {}

-- In a narrower editor the panel goes below the user's windows instead of beside them.
local SIDE_BY_SIDE_COLUMNS = 120

local PLAIN = {
  number = false,
  relativenumber = false,
  signcolumn = "no",
  foldcolumn = "0",
  colorcolumn = "",
  cursorline = false,
  list = false,
  spell = false,
  wrap = true,
  linebreak = true,
}

---@param part "transcript"|"prompt"
---@param role? string the name of an agent; any by default
---@return integer? win in this tab page
local function window_of(part, role)
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(win)
    local variables = vim.b[vim.api.nvim_win_get_buf(win)]
    return variables.pivi_part == part and variables.pivi_role == (role or variables.pivi_role)
  end)
end

---@param win integer
---@param buf integer
local function put(win, buf)
  if vim.api.nvim_win_get_buf(win) ~= buf then
    vim.api.nvim_win_set_buf(win, buf)
  end
  if vim.b[buf].pivi_part == "transcript" then
    scratch.set_up_window(
      win,
      "pivi",
      vim.tbl_extend("force", PLAIN, gutter.window_options, { statusline = statusline.EXPRESSION })
    )
  else
    scratch.set_up_window(
      win,
      "pivi-prompt",
      vim.tbl_extend("error", PLAIN, {
        statuscolumn = "%{%v:lnum == 1 && !v:virtnum ? ' %#PiviUserSign#❯ ' : '   '%}",
        fillchars = "eob: ",
        foldenable = false,
        statusline = " %{get(b:, 'pivi_notice', 'Prompt')}%<",
        -- With one status line for the whole editor, the transcript has none of its own.
        winbar = vim.o.laststatus == 3 and statusline.EXPRESSION or "",
      })
    )
  end
end

---Help and the working session stand side by side, with equal widths.
---@param buf integer
---@param other integer the transcript's window that is open already
---@return integer win
local function open_beside(buf, other)
  local width = math.min(math.floor(vim.o.columns / (vim.o.columns < SIDE_BY_SIDE_COLUMNS and 2 or 3)), 100)
  local win = vim.api.nvim_open_win(buf, false, { win = -1, split = "right", width = width })
  scratch.set_window_options(win, { winfixwidth = true })
  if vim.o.equalalways then
    vim.cmd("horizontal wincmd =")
  elseif vim.api.nvim_win_get_width(other) < width - 1 then
    vim.api.nvim_win_call(other, function()
      vim.fn.win_move_separator(vim.fn.winnr("h"), vim.api.nvim_win_get_width(other) - width)
    end)
  end
  scratch.set_window_options(win, { winfixwidth = false })
  return win
end

---@param buf integer
---@param role string
---@return integer win
local function open_transcript(buf, role)
  local prompt = window_of("prompt", role)
  local other = window_of("transcript")
  if prompt then
    local win = vim.api.nvim_open_win(buf, false, { win = prompt, split = "above" })
    vim.api.nvim_win_set_height(prompt, prompts.HEIGHT)
    return win
  elseif other then
    return open_beside(buf, other)
  end
  local below = vim.o.columns < SIDE_BY_SIDE_COLUMNS
  local width = math.min(math.max(math.floor(vim.o.columns * 0.45), 60), 100)
  local win = vim.api.nvim_open_win(
    buf,
    false,
    below and { win = -1, split = "below", height = math.floor(vim.o.lines * 0.7) }
      or { win = -1, split = "right", width = width }
  )
  -- A window that is given a size takes all of it from its neighbour, whatever 'equalalways' says.
  if vim.o.equalalways then
    local fix = below and "winfixheight" or "winfixwidth"
    scratch.set_window_options(win, { [fix] = true })
    vim.cmd(below and "vertical wincmd =" or "horizontal wincmd =")
    scratch.set_window_options(win, { [fix] = false })
  end
  return win
end

---Shows a session in this tab page, in the windows of the one before it. The cursor stays where it is.
---@param session pivi.Session
---@return integer transcript
---@return integer prompt
function M.show(session)
  local view = views.of(session)
  source.note(vim.api.nvim_get_current_win())
  local transcript = window_of("transcript", session.agent.name)
    or open_transcript(view.transcript:buffer(), session.agent.name)
  local prompt = window_of("prompt", session.agent.name)
  if not prompt then
    local room = vim.api.nvim_win_get_height(transcript)
    local height = prompts.HEIGHT + (vim.o.laststatus == 3 and 1 or 0)
    prompt = vim.api.nvim_open_win(view.prompt:buffer(), false, { win = transcript, split = "below", height = height })
    vim.wo[prompt].winfixheight = true
    -- 'equalalways' has just shared the transcript's rows with the windows above it.
    if vim.api.nvim_win_get_height(transcript) < room - height - 1 then
      vim.api.nvim_win_call(transcript, function()
        vim.fn.win_move_statusline(vim.fn.winnr("k"), vim.api.nvim_win_get_height(transcript) - (room - height - 1))
      end)
    end
  end
  put(transcript, view.transcript:buffer())
  put(prompt, view.prompt:buffer())
  return transcript, prompt
end

---Shows a session, with its transcript following the end again, for what the user has just sent.
---@param session pivi.Session
function M.show_end(session)
  M.show(session)
  scroll.follow_again(views.of(session).transcript)
end

---@param session pivi.Session
function M.focus_prompt(session)
  local _, prompt = M.show(session)
  vim.api.nvim_set_current_win(prompt)
  if config.start_insert() then
    vim.cmd(vim.fn.col(".") >= vim.fn.col("$") - 1 and "startinsert!" or "startinsert")
  else
    vim.cmd.stopinsert()
  end
end

---Gives the windows of a session that goes, in every tab page, to another.
---@param session pivi.Session
---@param successor pivi.Session
function M.hand_over(session, successor)
  for _, part in ipairs({ "transcript", "prompt" }) do
    local buf = views.of(session)[part].buf
    for _, win in ipairs(buf and vim.fn.win_findbuf(buf) or {}) do
      put(win, views.of(successor)[part]:buffer())
    end
  end
end

---@param session pivi.Session
function M.close(session)
  local windows = { window_of("prompt", session.agent.name), window_of("transcript", session.agent.name) }
  local return_to = source.window()
  for _, win in pairs(windows) do
    vim.api.nvim_win_close(win, true)
  end
  vim.api.nvim_set_current_win(return_to)
end

---A prompt is of no use without its transcript.
---@param role string
local function close_lone_prompt(role)
  local prompt = window_of("prompt", role)
  if prompt and not window_of("transcript", role) and source.find() and vim.fn.getcmdwintype() == "" then
    vim.api.nvim_win_close(prompt, true)
  end
end

---@param group integer
function M.watch(group)
  vim.api.nvim_create_autocmd("WinLeave", {
    group = group,
    callback = function()
      source.note(vim.api.nvim_get_current_win())
    end,
  })
  vim.api.nvim_create_autocmd("WinClosed", {
    group = group,
    callback = function(event)
      if vim.b[event.buf].pivi_part == "transcript" then
        local role = vim.b[event.buf].pivi_role
        scheduler.outside(function()
          close_lone_prompt(role)
        end)
      end
    end,
  })
  vim.api.nvim_create_autocmd("WinScrolled", {
    group = group,
    callback = function()
      for id, change in pairs(vim.v.event) do
        local win = tonumber(id)
        local transcript = win and vim.api.nvim_win_is_valid(win) and by_buffer[vim.api.nvim_win_get_buf(win)]
        if win and transcript then
          scroll.on_scrolled(transcript, win, change)
        end
      end
    end,
  })
end

return M
