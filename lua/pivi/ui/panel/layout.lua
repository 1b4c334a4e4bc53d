-- Finds and opens the panel's windows.
local prompts = require("pivi.ui.prompt")
local reveal = require("pivi.ui.reveal")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")

local M = {}

-- In a narrower editor the panel goes below the user's windows instead of beside them.
local SIDE_BY_SIDE_COLUMNS = 120

---@param part "transcript"|"prompt"
---@param role? string the name of an agent; any by default
---@return integer? win in this tab page
function M.window_of(part, role)
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(win)
    local variables = vim.b[vim.api.nvim_win_get_buf(win)]
    return variables.pivi_part == part and variables.pivi_role == (role or variables.pivi_role)
  end)
end

---@return integer[] # the windows of this tab page that do not float
function M.splits()
  return vim.tbl_filter(function(win)
    return vim.api.nvim_win_get_config(win).relative == ""
  end, vim.api.nvim_tabpage_list_wins(0))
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
  local prompt = M.window_of("prompt", role)
  local other = M.window_of("transcript")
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

---@param buf integer
---@param transcript integer
---@return integer win
local function open_prompt(buf, transcript)
  local room = vim.api.nvim_win_get_height(transcript)
  local bar = (vim.o.laststatus == 3 or vim.go.winbar ~= "") and 1 or 0
  local height = math.min(prompts.HEIGHT, math.max(math.floor((room - bar) / 2), 1)) + bar
  local win = vim.api.nvim_open_win(buf, false, { win = transcript, split = "below", height = height })
  vim.wo[win].winfixheight = true
  -- 'equalalways' has just shared the transcript's rows with the windows above it.
  local lost = room - height - 1 - vim.api.nvim_win_get_height(transcript)
  if lost > 0 then
    vim.api.nvim_win_call(transcript, function()
      vim.fn.win_move_statusline(vim.fn.winnr("k"), -lost)
    end)
  end
  return win
end

---For a window that is about to close. If it had squeezed the panel, Neovim gives all its rows to the prompt.
function M.keep_prompt_heights()
  for _, win in ipairs(M.splits()) do
    local height = math.max(vim.fn.winheight(win), prompts.HEIGHT)
    if vim.b[vim.api.nvim_win_get_buf(win)].pivi_part == "prompt" then
      scheduler.outside(function()
        if vim.list_contains(M.splits(), win) and M.window_of("transcript") and vim.fn.winheight(win) > height then
          vim.api.nvim_win_set_height(win, height + vim.fn.getwininfo(win)[1].winbar)
        end
      end)
    end
  end
end

---@alias pivi.PanelWindows {transcript: integer, prompt: integer}

---@param view pivi.View
---@param role string
---@return pivi.PanelWindows? # both, or with no room the windows as they were
local function open_here(view, role)
  local sizes = vim.fn.winrestcmd()
  local found = M.window_of("transcript", role)
  local transcript = found
  local prompt = reveal.if_room(function()
    transcript = transcript or open_transcript(view.transcript:buffer(), role)
    return M.window_of("prompt", role) or open_prompt(view.prompt:buffer(), transcript)
  end)
  if transcript and not prompt and not found then
    vim.api.nvim_win_close(transcript, true)
    vim.cmd(sizes)
  end
  return prompt and { transcript = transcript, prompt = prompt }
end

---@param view pivi.View
---@param role string
---@return pivi.PanelWindows?
local function open_in_own_tab(view, role)
  local origin = vim.api.nvim_get_current_win()
  local own = vim.iter(vim.api.nvim_list_tabpages()):find(function(tab)
    return vim.t[tab].pivi_role == role and tab ~= vim.api.nvim_get_current_tabpage()
  end)
  vim.cmd.stopinsert()
  if own then
    vim.api.nvim_set_current_tabpage(own)
  else
    vim.cmd("tab split")
    vim.t.pivi_role = role
    scratch.put(0, view.transcript:buffer())
  end
  local windows = open_here(view, role)
  if not windows then
    vim.cmd(own and "" or "tabclose")
    vim.api.nvim_set_current_win(origin)
  end
  return windows
end

---Opens those that are missing. Where this tab page has no room, it goes to one of the panel's own.
---@param view pivi.View
---@param role string
---@return pivi.PanelWindows? # nil if not even the whole screen has room
function M.open(view, role)
  return open_here(view, role) or open_in_own_tab(view, role)
end

return M
