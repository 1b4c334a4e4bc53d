-- What a transcript's window draws beside the text and in place of a closed fold.
local by_buffer = require("pivi.ui.transcript.by_buffer")
local folds = require("pivi.ui.transcript.folds")
local long_lines = require("pivi.ui.transcript.long_lines")
local parts = require("pivi.ui.transcript.parts")
local shape = require("pivi.ui.transcript.shape")
local styled = require("pivi.ui.styled")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")

local M = {}

M.window_options = {
  statuscolumn = "%s%l%{%v:lua.require'pivi.ui.transcript.gutter'.column()%}",
  -- Never drawn, but it reserves the cells: Neovim forgets a status column's own width until the next redraw
  -- whenever lines are added, and would then misjudge how lines wrap.
  foldcolumn = "3",
  foldtext = "v:lua.require'pivi.ui.transcript.gutter'.fold_line()",
  foldmethod = "manual",
  foldenable = true,
  foldminlines = 0,
  foldlevel = 0,
  fillchars = "fold: ,eob: ",
  winhighlight = "Folded:Normal",
  conceallevel = 2,
  concealcursor = "nc",
  smoothscroll = true,
  breakindent = true,
  breakindentopt = "list:-1",
  showbreak = "NONE",
}

local SIGNS = {
  user = "%#PiviUserSign#❯",
  attachment = "%#PiviDim#+",
  thinking = "%#PiviThinking#∴",
  summary = "%#PiviDim#≡",
  note = "%#PiviDim#◆",
  error = "%#PiviFailed#!",
  warning = "%#PiviWarning#!",
  streaming = "%#PiviRunning#●",
  running = "%#PiviRunning#●",
  done = "%#PiviDone#✓",
  failed = "%#PiviFailed#✗",
  unanswered = "%#PiviDim#○",
}

---@param line integer in the current buffer
---@return pivi.Transcript?
---@return integer? index
---@return integer? offset
local function look_up(line)
  local transcript = by_buffer[vim.api.nvim_get_current_buf()]
  if transcript then
    local index, offset = transcript:locate(line)
    if index and offset <= transcript.heights[index] and transcript.conversation.entries[index] then
      return transcript, index, offset
    end
  end
end

---Three cells: the mark of the entry under the cursor, the entry's sign, a space.
---@return string
function M.column()
  local transcript, index, offset = look_up(vim.v.lnum)
  if not transcript then
    return "   "
  end
  local entry = transcript.conversation.entries[index] --[[@as pivi.Call]]
  local sign = SIGNS[entry.state or entry.level or entry.kind] or " "
  if offset > 1 or vim.v.virtnum ~= 0 then
    sign = parts.has_fold(entry) and "%#PiviLineNumber#│" or " "
  end
  local current = index == transcript.current and tonumber(vim.g.actual_curwin) == vim.api.nvim_get_current_win()
  return (current and "%#PiviCurrent#▎" or " ") .. sign .. "%* "
end

---A path as Neovim names it, without as many of its first folders as it takes to fit.
---@param path string
---@param cells integer
---@return string
local function fit_path(path, cells)
  path = vim.startswith(path, "/") and vim.fn.fnamemodify(path, ":~:.") or path
  local dropped = 1
  while dropped > 0 and vim.api.nvim_strwidth(path) > cells do
    path, dropped = path:gsub("^[^/]*/[^/]*/", "…/")
  end
  return text.fit(path, cells)
end

---A call's line, with its subject and outcome cut so that both show.
---@param call pivi.Call
---@param width integer
---@param hidden integer lines to count, if there is room
---@return [string, string][]
local function call_line(call, width, hidden)
  local name, subject, outcome = tools.header(call)
  local cells = vim.api.nvim_strwidth
  local indent = shape.indent(call, 1) or ""
  local room = width - cells(indent .. name) - 1 - cells(shape.SEPARATOR)
  local pieces = tools.colour_outcome(call, cells(subject .. outcome) > room)
  outcome = table.concat(vim.tbl_map(function(piece)
    return piece[1]
  end, pieces))
  local fit = tools.look(call).about_file and fit_path or text.fit
  subject = fit(subject, math.max(room - cells(outcome), math.floor(room * 0.45)))
  local chunks = {
    { indent, "PiviDim" },
    { name, "PiviTool" },
    { subject == "" and "" or " " .. subject, "PiviSubject" },
    { shape.SEPARATOR, "PiviDim" },
  }
  room = room - cells(subject)
  for _, piece in ipairs(pieces) do
    chunks[#chunks + 1] = room > 0 and { text.fit(piece[1], room), piece[2] } or nil
    room = room - cells(piece[1])
  end
  local count = shape.SEPARATOR .. text.count(hidden, "more line")
  chunks[#chunks + 1] = hidden > 0 and cells(count) <= room and { count, "PiviDim" } or nil
  return chunks
end

---A closed fold of a call. The last of those around a preview counts what they all hide.
---@param transcript pivi.Transcript
---@param index integer
---@param offset integer
---@param width integer
---@return [string, string][]
local function call_fold(transcript, index, offset, width)
  local win = vim.api.nvim_get_current_win()
  local call = transcript.conversation.entries[index] --[[@as pivi.Call]]
  local own, last
  for _, fold in ipairs(folds.of_preview(transcript, win, index) or {}) do
    own = fold.first == offset and fold or own
    last = not fold.cut and fold or last
  end
  local hidden = own == last and folds.count_hidden(transcript, win, index) or 0
  if offset == 1 then
    return call_line(call, width, hidden)
  end
  local indent = shape.indent(call, offset) or ""
  if not (own and own.cut) then
    return { { indent .. "⋯" .. (hidden > 0 and " " .. text.count(hidden, "more line") or ""), "PiviDim" } }
  end
  local line = vim.api.nvim_buf_get_lines(transcript.buf, vim.v.foldstart - 1, vim.v.foldstart, true)[1]
  local room = math.max(width - #indent, 2)
  -- A line that still grows has its news at the end.
  if call.state == "running" and offset == transcript.heights[index] and #line > room then
    line = "…" .. text.tail(line, room - 1)
  end
  return { { indent, "PiviDim" }, { text.fit(text.one_line(line, room * 4), room), "Normal" } }
end

---@param attached pivi.Attached
---@param width integer
---@return [string, string][]
local function attachment_line(attached, width)
  local about = shape.SEPARATOR .. text.one_line(attached.about)
  local room = math.max(width - vim.api.nvim_strwidth(about), math.floor(width * 0.45))
  return { { fit_path(text.one_line(attached.name, 1000), room), "PiviPath" }, { about, "PiviDim" } }
end

---@return string|[string, string][]
function M.fold_line()
  local transcript, index, offset = look_up(vim.v.foldstart)
  local info = vim.fn.getwininfo(vim.api.nvim_get_current_win())[1]
  local entry = transcript and transcript.conversation.entries[index]
  local rendered = entry and offset == 1 and shape.rendered(entry)
  if transcript and (transcript.long[index] or {})[offset] then
    return long_lines.summary(transcript.buf, vim.v.foldstart - 1, info.width - info.textoff)
  elseif not (transcript and index and offset and entry) or (offset > 1 and entry.kind ~= "call") then
    return vim.fn.foldtext()
  elseif rendered then
    return vim.list_extend({ { shape.indent(entry, 1) or "", "PiviDim" } }, styled.chunks(rendered[1]))
  elseif entry.kind == "call" then
    return call_fold(transcript, index, offset, info.width - info.textoff)
  elseif entry.kind == "attachment" then
    return attachment_line(entry --[[@as pivi.Attached]], info.width - info.textoff)
  end
  local title = entry.kind == "thinking" and transcript.thinking_label or shape.title(entry)
  if not title then
    return vim.fn.foldtext()
  end
  local size = text.count(vim.v.foldend - vim.v.foldstart, "line")
  return { { title .. shape.SEPARATOR .. size, entry.kind == "thinking" and "PiviThinking" or "PiviDim" } }
end

return M
