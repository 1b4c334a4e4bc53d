-- Decorates lines as they come on screen, so that the length of the history costs nothing.
local agents = require("pivi.pi.agents")
local by_buffer = require("pivi.ui.transcript.by_buffer")
local canvases = require("pivi.ui.canvas")
local code = require("pivi.ui.code")
local cover = require("pivi.ui.transcript.cover")
local folds = require("pivi.ui.transcript.folds")
local markdown = require("pivi.ui.transcript.markdown")
local paint_call = require("pivi.ui.transcript.paint_call")
local scheduler = require("pivi.base.scheduler")
local shape = require("pivi.ui.transcript.shape")
local styled = require("pivi.ui.styled")
local text = require("pivi.base.text")

local M = {}

local HINTS = {
  { ":Pi resume", "continue this folder's latest" },
  { ":Pi prior", "choose an earlier one" },
  { ":help pivi", "read the manual" },
}

---@class pivi.Painted
---@field lines table<integer, true|pivi.Cover> for a line that can be covered, how it was painted
---@field memory table what the entry's painter keeps
---@field layout? string what its lines were laid out for

---@class pivi.Layout
---@field width integer
---@field win? integer as for a canvas
---@field key string differs whenever the layout does

---@param canvas pivi.Canvas
---@param group string
local function fill(canvas, group)
  for line = canvas.from, canvas.to do
    canvas:fill(line, group)
  end
end

---@param canvas pivi.Canvas
---@param entry pivi.Entry
local function paint_indent(canvas, entry)
  for line = canvas.from, shape.indent(entry, 1) and canvas.to or 0 do
    -- The lowest priority puts it left of a line's number.
    local chunk = { shape.indent(entry, line), "PiviDim" }
    canvas:mark(line, 0, { virt_text = { chunk }, virt_text_pos = "inline", priority = 0 })
  end
end

---@param canvas pivi.Canvas
local function paint_titled(canvas)
  canvas:fill(1, "PiviDim")
  local body = canvas:part(2, canvas.count)
  if body then
    markdown.paint(body)
  end
end

---@param canvas pivi.Canvas
---@param attached pivi.Attached
local function paint_attachment(canvas, attached)
  local length = #shape.title(attached)
  local name_end = length - #text.one_line(attached.about) - #shape.SEPARATOR
  canvas:highlight(1, 0, name_end, "PiviPath")
  canvas:highlight(1, name_end, length, "PiviDim")
  local body = canvas:part(2, canvas.count)
  if attached.image then
    canvas:insert(1, length, shape.SEPARATOR .. "<CR> opens", "PiviDim")
  elseif body then
    code.paint(body, code.filetype_of_language(attached.filetype or ""))
  end
end

---@param canvas pivi.Canvas
---@param entry pivi.Entry
local function paint_rendered(canvas, entry)
  for number = canvas.from, canvas.to do
    local line = entry.rendering.lines[number]
    for _, span in ipairs(line and line.spans or {}) do
      canvas:highlight(number, span.start, span.stop, styled.group(span.style))
    end
    if not line then
      canvas:fill(number, "PiviPath")
    end
  end
end

---@type table<string, fun(canvas: pivi.Canvas, entry: any)>
local painters = {
  user = function(canvas)
    fill(canvas, "PiviUser")
    markdown.paint(canvas)
  end,
  attachment = paint_attachment,
  answer = markdown.paint,
  thinking = function(canvas)
    fill(canvas, "PiviThinking")
  end,
  call = paint_call,
  summary = paint_titled,
  note = paint_titled,
  notice = function(canvas, notice)
    fill(canvas, notice.level == "error" and "PiviFailed" or "PiviWarning")
  end,
}

---@param transcript pivi.Transcript
---@param index integer of an entry that is on screen, if only as a closed fold
---@return pivi.Painted
local function note_seen(transcript, index)
  transcript.painted[index] = transcript.painted[index] or { lines = {}, memory = {} }
  return transcript.painted[index]
end

---The tab page in which each transcript was last on screen.
---@type table<pivi.Transcript, integer>
local seen_in = setmetatable({}, { __mode = "k" })

---Marks belong to the buffer, so the windows that are on screen together get one layout.
---@param transcript pivi.Transcript
---@param current integer the window to go by if none of them is left
---@return pivi.Layout
local function layout_of(transcript, current)
  local layout = { width = math.huge }
  local windows = vim.tbl_filter(function(win)
    return vim.api.nvim_win_get_tabpage(win) == seen_in[transcript]
  end, transcript:windows())
  for _, win in ipairs(windows[1] and windows or { current }) do
    local info = vim.fn.getwininfo(win)[1]
    local key = info.width - info.textoff .. cover.wrapping(win)
    layout.width = math.max(math.min(layout.width, info.width - info.textoff), 1)
    layout.key = (layout.key or key) == key and key or "mixed"
    layout.win = layout.key ~= "mixed" and win or nil
  end
  layout.key = ("%s %s"):format(layout.width, layout.key)
  return layout
end

---@param transcript pivi.Transcript
---@param index integer
---@param line integer
---@return boolean
local function is_painted(transcript, index, line)
  local how = transcript.painted[index] and transcript.painted[index].lines[line]
  return how == true or (how ~= nil and how == cover.wanted(transcript.buf, transcript:row(index) + line))
end

---@param transcript pivi.Transcript
---@param index integer
---@param from integer
---@param to integer
---@param layout pivi.Layout
---@return boolean painted
local function paint_lines(transcript, index, from, to, layout)
  local painted = note_seen(transcript, index)
  if (painted.layout or layout.key) ~= layout.key then
    M.forget(transcript, index, 1, true)
  end
  painted.layout = layout.key
  while from <= to and is_painted(transcript, index, from) do
    from = from + 1
  end
  while from <= to and is_painted(transcript, index, to) do
    to = to - 1
  end
  if from > to then
    return false
  end
  local row = transcript:row(index)
  local entry = transcript.conversation.entries[index]
  for line = from, to do
    painted.lines[line] = true
  end
  M.erase(transcript.buf, row + from - 1, row + to)
  local canvas = { buf = transcript.buf, row = row, count = transcript.heights[index], from = from, to = to }
  canvas.width = layout.width
  canvas.win = layout.win
  canvas.covers = {}
  canvas.memory = painted.memory
  function canvas.put_off(prepare)
    local job = scheduler.job(transcript.name, "prepare to paint", function()
      prepare()
      painted.lines = {}
      transcript.painting:request()
    end)
    job.throttled = true
    job:request()
  end
  canvas = canvases.new(canvas)
  paint_indent(canvas, entry)
  local paint = shape.rendered(entry) and paint_rendered or painters[entry.kind]
  paint(canvas, entry)
  for number, how in pairs(canvas.covers) do
    painted.lines[number - row] = how
  end
  return true
end

---Removes the marks that start on these rows. Clearing the range would take a fill that ends on its first row too.
---@param buf integer
---@param first integer
---@param stop integer
function M.erase(buf, first, stop)
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buf, canvases.namespace, { first, 0 }, { stop - 1, -1 }, {})) do
    vim.api.nvim_buf_del_extmark(buf, canvases.namespace, mark[1])
  end
end

---Folds and paints what a window can show.
---@param transcript pivi.Transcript
---@param win integer the current window
---@return boolean painted
function M.window(transcript, win)
  local layout = layout_of(transcript, win)
  local room = vim.fn.winheight(win)
  local any = false
  local index, line = transcript:locate(vim.fn.line("w0"))
  while index and index <= transcript.bottom and room > 0 do
    folds.ensure(transcript, win, index)
    note_seen(transcript, index)
    local row = transcript:row(index)
    while line <= transcript.heights[index] and room > 0 do
      local fold_end = vim.fn.foldclosedend(row + line)
      local last = fold_end == -1 and math.min(transcript.heights[index], line + room - 1) or fold_end - row
      -- A preview has more folds below it.
      for _, fold in ipairs(fold_end == -1 and folds.of_preview(transcript, win, index) or {}) do
        last = fold.first > line and math.min(last, fold.first - 1) or last
      end
      any = fold_end == -1 and paint_lines(transcript, index, line, last, layout) or any
      room = room - (fold_end == -1 and last - line + 1 or 1)
      line = last + 1
    end
    index = index + 1
    line = 1
  end
  return any
end

---Paints the lines that were drawn bare, and that no window's own walk has reached since.
---@param transcript pivi.Transcript
---@param win integer
function M.leftovers(transcript, win)
  local layout = layout_of(transcript, win)
  for bare in pairs(transcript.bare) do
    transcript.bare[bare] = nil
    local index, line = transcript:locate(bare)
    if index and line <= transcript.heights[index] and not transcript.cut then
      paint_lines(transcript, index, line, line, layout)
    end
  end
end

---Has an entry painted again from one of its lines on.
---@param transcript pivi.Transcript
---@param index integer
---@param from integer
---@param same_text? boolean what the painter has worked out still holds
function M.forget(transcript, index, from, same_text)
  local painted = transcript.painted[index]
  local row = transcript:row(index)
  local height = transcript.heights[index]
  if not painted or height == 0 then
    return
  end
  if from > 1 then
    from = markdown.forget(painted.memory, from)
  elseif not same_text then
    painted.memory = {}
  end
  -- The line above too: its fill ends on the first of these, and would stretch over what is put in there.
  from = math.max(from - 1, 1)
  M.erase(transcript.buf, row + from - 1, row + height)
  if from == 1 then
    painted.lines = {}
    return
  end
  for line = from, height do
    painted.lines[line] = nil
  end
end

---@param transcript pivi.Transcript
function M.clear(transcript)
  transcript.painted = {}
  vim.api.nvim_buf_clear_namespace(transcript.buf, canvases.namespace, 0, -1)
end

local header_namespace = vim.api.nvim_create_namespace("pivi.header")

---Shows an extension's header above the conversation.
---@param transcript pivi.Transcript
function M.header(transcript)
  local mark = { id = 1, virt_lines = transcript.header, virt_lines_above = true, right_gravity = false }
  vim.api.nvim_buf_set_extmark(transcript.buf, header_namespace, 0, 0, mark)
  for _, win in ipairs(transcript:is_empty() and transcript:windows() or {}) do
    vim.api.nvim_win_call(win, function()
      vim.fn.winrestview({ topfill = #transcript.header })
    end)
  end
end

---Shows where to start, in a transcript with no entries.
---@param transcript pivi.Transcript
function M.welcome(transcript)
  local agent = agents[vim.b[transcript.buf].pivi_role]
  if agent and not agent.stored then
    return
  end
  local lines = { {} }
  for _, hint in ipairs(HINTS) do
    lines[#lines + 1] = { { ("%-12s"):format(hint[1]), "PiviSubject" }, { hint[2], "PiviDim" } }
  end
  vim.api.nvim_buf_set_extmark(transcript.buf, canvases.namespace, 0, 0, {
    virt_text = { { "A new conversation", "PiviHeading" } },
    virt_text_pos = "overlay",
    virt_lines = lines,
  })
end

---Notices a line that is drawn bare, as after a fold was opened.
function M.enable()
  vim.api.nvim_set_decoration_provider(canvases.namespace, {
    on_win = function(_, win, buf)
      local transcript = by_buffer[buf]
      local tab = transcript and vim.api.nvim_win_get_tabpage(win)
      if transcript and seen_in[transcript] ~= tab then
        if seen_in[transcript] then
          transcript.painting:request()
        end
        seen_in[transcript] = tab
      end
      if transcript and transcript.on_view then
        transcript.on_view()
      end
      return transcript ~= nil
    end,
    on_line = function(_, _, buf, row)
      local transcript = by_buffer[buf]
      local index, line = transcript:locate(row + 1)
      if index and line <= transcript.heights[index] and not is_painted(transcript, index, line) then
        transcript.bare[row + 1] = true
        transcript.painting:request_paced()
      end
    end,
  })
end

return M
