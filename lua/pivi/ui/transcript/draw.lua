-- Brings a transcript's text up to date with its conversation, touching only what changed.
-- nvim_buf_set_lines misplaces a manual fold that starts or ends where it writes, so next to a fold the
-- Vimscript functions are used.
local folds = require("pivi.ui.transcript.folds")
local long_lines = require("pivi.ui.transcript.long_lines")
local paint = require("pivi.ui.transcript.paint")
local scratch = require("pivi.base.scratch")
local scroll = require("pivi.ui.transcript.scroll")
local shape = require("pivi.ui.transcript.shape")
local text = require("pivi.base.text")

local M = {}

local BATCH_LINES = 1000

---@param transcript pivi.Transcript
---@param first integer
---@param last integer
---@param lines string[]
local function set_lines(transcript, first, last, lines)
  vim.api.nvim_buf_set_lines(transcript.buf, first, last, true, lines)
end

---Adds two empty lines to keep a place, because in Insert mode a single one would join the fold above it.
---@param transcript pivi.Transcript
---@param line integer
local function open_below(transcript, line)
  vim.call("appendbufline", transcript.buf, line, { "", "" })
end

---@param transcript pivi.Transcript
---@param index integer
---@return string[]
local function lines_of(transcript, index)
  local entry = transcript.conversation.entries[index]
  local lines = shape.lines(entry)
  -- Even nil would take room under a new key.
  if entry.chunks or transcript.streams[index] or transcript.long[index] then
    transcript.streams[index] = entry.chunks and { chunks = entry.chunks, drawn = #entry.chunks }
    transcript.long[index] = nil
  end
  long_lines.note(transcript, index, lines, 1)
  return lines
end

---@param transcript pivi.Transcript
---@param index integer
---@param height integer
local function resize(transcript, index, height)
  local growth = height - transcript.heights[index]
  transcript.heights[index] = height
  for later = index + 1, growth == 0 and index or transcript.bottom do
    transcript.rows[later] = transcript.rows[later] + growth
  end
end

---Off screen too, or a jump to the end would lay the line out.
---@param transcript pivi.Transcript
---@param index integer
local function fold_long_lines(transcript, index)
  for _, win in ipairs(transcript.long[index] and transcript:windows() or {}) do
    vim.api.nvim_win_call(win, function()
      folds.ensure(transcript, win, index)
    end)
  end
end

---Adds the deltas that came since the last frame.
---@param transcript pivi.Transcript
---@param index integer
local function extend(transcript, index)
  local stream = transcript.streams[index]
  local height = transcript.heights[index]
  if stream.drawn == #stream.chunks then
    return
  end
  local row = transcript:row(index) + height - 1
  local lines = text.lines(table.concat(stream.chunks, "", stream.drawn + 1))
  stream.drawn = #stream.chunks
  lines[1] = vim.api.nvim_buf_get_lines(transcript.buf, row, row + 1, true)[1] .. lines[1]
  paint.forget(transcript, index, height)
  for position, line in ipairs(lines) do
    lines[position] = line:find("\0", 1, true) and line:gsub("%z", "\n") or line
  end
  -- The last line is folded before it grows, since Neovim lays out a line that changes under the cursor.
  long_lines.note(transcript, index, { lines[1] }, height)
  fold_long_lines(transcript, index)
  long_lines.note(transcript, index, lines, height)
  local has_long = transcript.long[index] ~= nil
  vim.fn.setbufline(transcript.buf, row + 1, table.remove(lines, has_long and 1 or #lines))
  if #lines == 0 then
    return
  elseif has_long then
    -- A long line keeps its fold to itself.
    open_below(transcript, row + 1)
    set_lines(transcript, row + 1, row + 3, lines)
  else
    -- Lines that go in above the last one are inside the entry's fold, which grows with them.
    vim.call("appendbufline", transcript.buf, row, lines)
  end
  resize(transcript, index, height + #lines)
end

---@param transcript pivi.Transcript
---@param index integer
local function replace(transcript, index)
  local row = transcript:row(index)
  local height = transcript.heights[index]
  local lines = lines_of(transcript, index)
  if
    #lines == height and vim.deep_equal(lines, vim.api.nvim_buf_get_lines(transcript.buf, row, row + height, true))
  then
    return
  end
  local views = {}
  for _, win in ipairs(transcript:windows()) do
    folds.give_up(transcript, win, index)
    views[win] = vim.api.nvim_win_call(win, vim.fn.winsaveview)
  end
  paint.forget(transcript, index, 1)
  -- Deleting all of its lines is the one way to remove a fold without a Normal mode command.
  open_below(transcript, row + height)
  set_lines(transcript, row, row + height, {})
  set_lines(transcript, row, row + 2, lines)
  resize(transcript, index, #lines)
  ---@param line integer
  ---@return integer
  local function moved(line)
    return line > row + height and line + #lines - height or math.min(line, row + #lines)
  end
  for win, view in pairs(views) do
    view.lnum = moved(view.lnum)
    view.topline = moved(view.topline)
    vim.api.nvim_win_call(win, function()
      folds.ensure(transcript, win, index)
      vim.fn.winrestview(view)
    end)
  end
end

---@param transcript pivi.Transcript
---@param index integer
local function redraw(transcript, index)
  local entry = transcript.conversation.entries[index]
  local stream = transcript.streams[index]
  if stream and entry.chunks == stream.chunks then
    extend(transcript, index)
  elseif stream and entry.text == table.concat(stream.chunks) then
    extend(transcript, index)
    transcript.streams[index] = nil
    -- Decoration can depend on later lines, as the columns of a table do.
    paint.forget(transcript, index, 1, true)
  else
    replace(transcript, index)
  end
end

---@param transcript pivi.Transcript
---@param from integer
local function remove_from(transcript, from)
  for index = from, transcript.bottom do
    paint.forget(transcript, index, 1)
    transcript.changed[index] = nil
    transcript.streams[index] = nil
    transcript.long[index] = nil
    transcript.opened[index] = nil
    for win in pairs(transcript.folded) do
      transcript.folded[win].made[index] = nil
    end
  end
  transcript.bottom = from - 1
  if not transcript:is_empty() then
    set_lines(transcript, transcript:row(from - 1) + transcript.heights[from - 1], -1, {})
  end
end

---@param transcript pivi.Transcript
local function append(transcript)
  local index = transcript.bottom + 1
  local list = transcript.conversation.entries
  local lines = lines_of(transcript, index)
  local gap = shape.gap(list[index - 1], list[index])
  transcript.rows[index] = transcript.rows[index - 1] + transcript.heights[index - 1] + (gap and 1 or 0)
  transcript.heights[index] = #lines
  transcript.bottom = index
  set_lines(transcript, -1, -1, gap and vim.list_extend({ "" }, lines) or lines)
end

---Adds a batch of older entries above the others.
---@param transcript pivi.Transcript
local function prepend(transcript)
  local conversation = transcript.conversation
  local was_empty = transcript:is_empty()
  local starts_long = not was_empty and (transcript.long[transcript.top] or {})[1]
  if was_empty then
    transcript.top = conversation.last + 1
    transcript.bottom = conversation.last
    transcript.origin = 0
  end
  local batch = {}
  local count = 0
  while transcript.top > conversation.first and count < BATCH_LINES do
    local index = transcript.top - 1
    local lines = lines_of(transcript, index)
    transcript.heights[index] = #lines
    if index < transcript.bottom and shape.gap(conversation.entries[index], conversation.entries[index + 1]) then
      lines[#lines + 1] = ""
    end
    count = count + #lines
    transcript.top = index
    transcript.rows[index] = -transcript.origin - count
    batch[#batch + 1] = lines
  end
  local all = {}
  for position = #batch, 1, -1 do
    vim.list_extend(all, batch[position])
  end
  transcript.origin = transcript.origin + count
  if was_empty then
    paint.clear(transcript)
    transcript.folded = {}
  elseif starts_long then
    -- That line has its fold already, and keeps it to itself.
    open_below(transcript, 0)
  end
  set_lines(transcript, 0, was_empty and -1 or starts_long and 2 or 0, all)
  if transcript:is_empty() and not conversation.loading then
    paint.welcome(transcript)
  end
  if transcript.header[1] then
    paint.header(transcript)
  end
end

---@param transcript pivi.Transcript
---@return boolean
local function is_behind(transcript)
  local conversation = transcript.conversation
  if transcript:is_empty() then
    return conversation.first <= conversation.last
  end
  return transcript.top > conversation.first or transcript.bottom < conversation.last
end

---@param transcript pivi.Transcript
---@param spent fun(): boolean
local function update_text(transcript, spent)
  local cut = transcript.cut
  if cut and cut <= transcript.bottom then
    remove_from(transcript, math.max(cut, transcript.top))
  end
  transcript.cut = nil
  if transcript:is_empty() then
    prepend(transcript)
    return
  end
  for index in pairs(transcript.changed) do
    transcript.changed[index] = nil
    redraw(transcript, index)
    fold_long_lines(transcript, index)
    if spent() then
      return
    end
  end
  while is_behind(transcript) do
    if transcript.bottom < transcript.conversation.last then
      append(transcript)
    else
      prepend(transcript)
    end
    if spent() then
      return
    end
  end
end

---@param transcript pivi.Transcript
---@return boolean # whether all that is left to draw is older history, above what any window shows
local function is_out_of_sight(transcript)
  local conversation = transcript.conversation
  return conversation.loading
    and not (transcript:is_empty() or transcript.cut or next(transcript.changed))
    and transcript.bottom == conversation.last
    and vim.iter(transcript:windows()):all(function(win)
      -- The first entry gets its folds only once there is one above it.
      return vim.fn.line("w0", win) > transcript.heights[transcript.top]
    end)
end

---@param transcript pivi.Transcript
---@param spent fun(): boolean
---@return boolean more
function M.run(transcript, spent)
  local following = {}
  for _, win in ipairs(is_out_of_sight(transcript) and {} or transcript:windows()) do
    following[win] = transcript:is_empty() or scroll.follows(win)
  end
  scratch.modify(transcript.buf, function()
    update_text(transcript, spent)
  end)
  local behind = is_behind(transcript) or next(transcript.changed) ~= nil
  local views = {}
  if not behind and not transcript.conversation.loading then
    views = transcript.place and transcript.place.views or {}
    transcript.place = nil
    transcript.folding:request()
  end
  for win, follows in pairs(following) do
    scroll.settle(transcript, win, follows, views[win])
  end
  return behind
end

return M
