-- Manual folds, made in each window: those on screen at once, the others in the background.
-- A 'foldexpr' would be asked about every line whenever a window opens, and not at all in Insert mode.
local long_lines = require("pivi.ui.transcript.long_lines")
local parts = require("pivi.ui.transcript.parts")

local M = {}

---@class pivi.WindowFolds
---@field made table<integer, boolean> for each entry with a fold, whether it was made open
---@field previews table<integer, pivi.Fold[]> the folds of each entry that shows lines between them
---@field chosen table<integer, boolean> the user's choice in this window, for a fold that is made again
---@field swept? integer every entry below this index has its fold

---@param transcript pivi.Transcript
---@param win integer the current window
---@return pivi.WindowFolds?
local function state_of(transcript, win)
  if vim.wo[win].foldmethod ~= "manual" then
    return nil
  end
  if not transcript.folded[win] then
    for other in pairs(transcript.folded) do
      M.remember(transcript, other)
    end
    -- Neovim brings back the folds of a buffer's last window, however the text has changed since.
    local view = vim.fn.winsaveview()
    vim.cmd("noautocmd normal! zE")
    vim.fn.winrestview(view)
    transcript.folded[win] = { made = {}, previews = {}, chosen = {} }
  end
  return transcript.folded[win]
end

---@param transcript pivi.Transcript
---@param state pivi.WindowFolds
---@param index integer
local function make(transcript, state, index)
  local height = transcript.heights[index]
  if height == 0 or state.made[index] ~= nil then
    return
  end
  long_lines.fold(transcript, index)
  -- Older history that goes in above the first line would land inside a fold there.
  local more_above = transcript.conversation.loading or transcript.top > transcript.conversation.first
  if index == transcript.top and more_above then
    return
  end
  local row = transcript:row(index)
  local entry = transcript.conversation.entries[index]
  local folds, open = parts.folds(entry, height, function()
    return vim.api.nvim_buf_get_lines(transcript.buf, row + 1, row + height, true)
  end)
  if not folds[1] then
    return
  end
  -- After zR new folds open too. A level that only comes from 'foldlevelstart' is meant for files.
  local level = vim.wo.foldlevel
  open = open or (level > 0 and level ~= vim.o.foldlevelstart)
  local choice = vim.F.if_nil(state.chosen[index], transcript.opened[index], open)
  state.made[index] = open
  state.chosen[index] = nil
  state.previews[index] = folds[1].last < height and entry.kind == "call" and folds or nil
  for _, fold in ipairs(folds) do
    vim.api.nvim_command(("%d,%dfold"):format(row + fold.first, row + fold.last))
    if choice then
      vim.api.nvim_command(row + fold.first .. "foldopen")
    end
  end
end

---@param transcript pivi.Transcript
---@param win integer the current window
---@param index integer
function M.ensure(transcript, win, index)
  local state = transcript.folded[win] or state_of(transcript, win)
  if state and state.made[index] == nil and state_of(transcript, win) then
    make(transcript, state, index)
  end
end

---@param transcript pivi.Transcript
---@param win integer
---@param index integer
---@return pivi.Fold[]? # its folds, if it shows lines between them
function M.of_preview(transcript, win, index)
  local state = transcript.folded[win]
  return state and state.made[index] ~= nil and state.previews[index] or nil
end

---@param transcript pivi.Transcript
---@param win integer the current window
---@param index integer
---@return integer # how many of the lines around its preview are hidden
function M.count_hidden(transcript, win, index)
  local count = 0
  for _, fold in ipairs(M.of_preview(transcript, win, index) or {}) do
    if not fold.cut and vim.fn.foldclosed(transcript:row(index) + fold.first) ~= -1 then
      count = count + fold.last - math.max(fold.first, 2) + 1
    end
  end
  return count
end

---@param transcript pivi.Transcript
---@param win integer the current window
---@param index integer
---@return boolean? # whether the fold is open, if that is the user's doing
local function choice_in(transcript, win, index)
  local default = transcript.folded[win].made[index]
  if default ~= nil then
    local open = vim.fn.foldclosed(transcript:row(index) + 1) == -1
    return (open ~= default or nil) and open
  end
end

---@param transcript pivi.Transcript
---@param win integer the current window
---@param index integer
---@return boolean # false if it has no fold
function M.is_open(transcript, win, index)
  local state = transcript.folded[win]
  return state ~= nil and state.made[index] ~= nil and vim.fn.foldclosed(transcript:row(index) + 1) == -1
end

---Notes whether the user has opened an entry's fold, which is about to be deleted.
---@param transcript pivi.Transcript
---@param win integer
---@param index integer
function M.give_up(transcript, win, index)
  local state = transcript.folded[win]
  if state and state.made[index] ~= nil then
    vim.api.nvim_win_call(win, function()
      state.chosen[index] = choice_in(transcript, win, index)
    end)
    state.made[index] = nil
    transcript.opened[index] = nil
  end
end

---Notes the user's folds before a window goes. Only an entry that has been on screen is looked at.
---@param transcript pivi.Transcript
---@param win integer
function M.remember(transcript, win)
  if transcript.folded[win] and vim.list_contains(transcript:windows(), win) then
    vim.api.nvim_win_call(win, function()
      for index in pairs(transcript.painted) do
        if transcript.folded[win].made[index] ~= nil then
          transcript.opened[index] = choice_in(transcript, win, index)
        end
      end
    end)
  end
end

---Folds what is off screen, oldest first: a fold made above others has to move them all.
---@param transcript pivi.Transcript
---@param spent fun(): boolean
---@return boolean more
function M.sweep(transcript, spent)
  local windows = transcript:windows()
  local more = false
  for win in pairs(transcript.folded) do
    transcript.folded[win] = vim.list_contains(windows, win) and transcript.folded[win] or nil
  end
  for _, win in ipairs(windows) do
    vim.api.nvim_win_call(win, function()
      local state = state_of(transcript, win)
      if
        not state
        or transcript.conversation.loading
        or transcript.cut
        or transcript.top > transcript.conversation.first
      then
        return
      end
      local index = math.min(state.swept or transcript.top, transcript.bottom + 1)
      while index <= transcript.bottom and not spent() do
        make(transcript, state, index)
        index = index + 1
      end
      state.swept = index
      more = more or index <= transcript.bottom
    end)
  end
  return more
end

return M
