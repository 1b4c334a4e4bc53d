-- A range or a Visual selection as a part of a message. It is plain text from here on, so it is a snapshot.
local buffers = require("pivi.workspace.buffers")
local fences = require("pivi.base.fences")

local M = {}

local MAX_BYTES = 1024 * 1024
local BLOCK = "\22"

---@class pivi.Selection
---@field buf integer
---@field kind string "v", "V" or CTRL-V
---@field first integer[] as from getpos()
---@field last integer[]
---@field lines string[]
---@field spans [integer, integer][] for each of those lines, the bytes before the selection and up to its end

---A command gets `'<,'>` as two line numbers, so the marks are compared, and the typed line if there is one.
---@param command vim.api.keyset.create_user_command.command_args
---@return boolean
local function is_visual_range(command)
  local typed = vim.fn.histget("cmd")
  local typed_numbers = vim.endswith(vim.trim(typed), vim.trim(command.args)) and typed:find("^[%s:]*[%d%%.$]")
  return command.range == 2
    and command.line1 == vim.fn.line("'<")
    and command.line2 == vim.fn.line("'>")
    and not typed_numbers
end

---@param position integer[]
---@return integer # the bytes of its line
local function line_size(position)
  return vim.fn.col({ position[2], "$" }) - 1
end

---@param position integer[]
---@return integer # its column, counted on past the line's end or into a tab
local function column_of(position)
  return position[3] + position[4]
end

---Where `y` ends characters, under a 'selection' that leaves out the cursor's place.
---@param first integer[]
---@param last integer[]
---@param mode string as 'selection'
---@return integer[] last the last position that is taken
---@return string kind
local function last_taken(first, last, mode)
  local on_empty_line = mode == "old" and line_size(last) == 0 and vim.o.virtualedit ~= "all"
  if vim.deep_equal(first, last) or not (mode == "exclusive" or on_empty_line) then
    return last, "v"
  elseif last[4] > 0 then
    return { 0, last[2], last[3], last[4] - 1 }, "v"
  elseif last[3] > 1 then
    local line = vim.fn.getline(last[2])
    local column = vim.fn.byteidx(line, vim.fn.charidx(line, last[3] - 2)) + 1
    local cells = vim.fn.virtcol({ last[2], column, 0 }, true) --[[@as integer[] ]]
    local is_tab = line:sub(column, column) == "\t" and vim.o.virtualedit == "all"
    return { 0, last[2], column, is_tab and cells[2] - cells[1] or 0 }, "v"
  end
  local above = { 0, last[2] - 1, 0, 0 }
  above[3] = line_size(above) + 1
  local in_indent = not vim.fn.getline(first[2]):sub(1, first[3] - 1):find("[^ \t]")
  return above, on_empty_line and in_indent and "V" or "v"
end

---@param ends integer[][] of one line, as from getregionpos()
---@return [integer, integer] # without a character that is covered only in part, for which `y` takes spaces
local function span_of(ends)
  local from = ends[1]
  local to = ends[2]
  local line = vim.fn.getline(ends[1][2])
  -- A column of 0 stands for a line that ends before the selection begins.
  if from[3] == 0 or from[3] > #line then
    return { #line, #line }
  end
  local start = from[4] == 0 and from[3] - 1 or vim.fn.byteidx(line, vim.fn.charidx(line, from[3] - 1) + 1)
  local stop = to[3] > #line and #line or to[4] == 0 and to[3] or vim.fn.byteidx(line, vim.fn.charidx(line, to[3] - 1))
  return { start, math.max(start, stop) }
end

---@param kind string
---@param first integer[]
---@param last integer[]
---@param how? {to_line_ends?: boolean, max_lines?: integer, mode?: string} a block was drawn with `$`; 'selection'
---@return pivi.Selection
local function take(kind, first, last, how)
  how = how or {}
  if first[2] > last[2] or (first[2] == last[2] and column_of(first) > column_of(last)) then
    first, last = last, first
  end
  for _, position in ipairs({ first, last }) do
    position[3] = math.min(position[3], line_size(position) + 1)
  end
  if kind == "v" then
    last, kind = last_taken(first, last, how.mode)
  end
  local region = { type = kind, exclusive = kind == BLOCK and how.mode == "exclusive" }
  local stop = last
  local count = math.min(last[2] - first[2] + 1, how.max_lines or math.huge)
  local to_line_ends = kind == BLOCK and how.to_line_ends
  if to_line_ends then
    local widest = 1
    for line = first[2], first[2] + count - 1 do
      widest = math.max(widest, vim.fn.virtcol({ line, "$" }) --[[@as integer]])
    end
    region.type = BLOCK .. widest
  elseif kind ~= BLOCK and first[2] + count <= last[2] then
    -- A block cannot be cut short like this, since its last line holds one of its edges.
    stop = { 0, first[2] + count, 1, 0 }
  end
  local lines = vim.list_slice(vim.fn.getregion(first, stop, region), 1, count)
  for number, line in ipairs(lines) do
    -- A block is padded to its width, and Vimscript holds a NUL as a newline.
    if to_line_ends then
      local own_spaces = #vim.fn.getline(first[2] + number - 1):reverse():match("^ *")
      line = line:sub(1, #line - #line:reverse():match("^ *") + own_spaces)
    end
    lines[number] = line:gsub("\n", " ")
  end
  return {
    buf = vim.api.nvim_get_current_buf(),
    kind = kind,
    first = first,
    last = last,
    lines = lines,
    spans = vim.tbl_map(span_of, vim.list_slice(vim.fn.getregionpos(first, stop, region), 1, count)),
  }
end

---@param top integer
---@param bottom integer
---@param max_lines? integer
---@return pivi.Selection
local function take_lines(top, bottom, max_lines)
  return take("V", { 0, math.max(top, 1), 1, 0 }, { 0, math.max(bottom, 1), 1, 0 }, { max_lines = max_lines })
end

---What the user had selected for a command: its range, or the live selection under a `<Cmd>` mapping.
---@param command? vim.api.keyset.create_user_command.command_args
---@param max_lines? integer read no more of it than this
---@return pivi.Selection?
function M.of(command, max_lines)
  if not command then
    return nil
  elseif command.range > 0 and not is_visual_range(command) then
    return take_lines(command.line1, command.line2, max_lines)
  elseif command.range == 0 and not vim.fn.mode():find("^[vV\22]") then
    return nil
  end
  local view = vim.fn.winsaveview()
  if not vim.fn.mode():find("^[vV\22]") then
    -- The marks do not tell whether a block was drawn with `$`.
    vim.cmd("normal! gv")
  end
  local how = { to_line_ends = vim.fn.getcurpos()[5] >= vim.v.maxcol, max_lines = max_lines, mode = vim.o.selection }
  local selection = take(vim.fn.mode(), vim.fn.getpos("v"), vim.fn.getpos("."), how)
  vim.cmd("normal! \27")
  vim.fn.winrestview(view)
  return selection
end

---@return pivi.Selection # the cursor's line, or its closed fold
function M.of_line()
  local line = vim.fn.line(".")
  local folded = vim.fn.foldclosed(line) ~= -1
  return take_lines(folded and vim.fn.foldclosed(line) or line, folded and vim.fn.foldclosedend(line) or line)
end

---@param motion "line"|"char"|"block" as 'operatorfunc' gets it
---@return pivi.Selection
function M.of_motion(motion)
  local kind = ({ line = "V", char = "v", block = BLOCK })[motion]
  return take(kind, vim.fn.getpos("'["), vim.fn.getpos("']"))
end

---@param selection pivi.Selection
---@return string # such as "lines 3-5" or "line 3, columns 2-7"
function M.position(selection)
  local top = selection.first[2]
  local left = selection.first[3]
  local bottom = selection.last[2]
  local right = selection.last[3]
  local lines = top == bottom and "line " .. top or ("lines %d-%d"):format(top, bottom)
  if selection.kind == "V" then
    return lines
  elseif selection.kind == "v" and top ~= bottom then
    return ("line %d column %d to line %d column %d"):format(top, left, bottom, right)
  end
  local block = selection.kind == "v" and "" or " (a block)"
  return ("%s, columns %d-%d%s"):format(lines, math.min(left, right), math.max(left, right), block)
end

---@param selection pivi.Selection
---@param cwd string
---@return string? quote
---@return string? problem
function M.quote(selection, cwd)
  local body = table.concat(selection.lines, "\n")
  if #body > MAX_BYTES then
    return nil, ("the selection is larger than %d MB"):format(MAX_BYTES / 2 ^ 20)
  end
  local options = vim.bo[selection.buf]
  local source = ("%s, %s%s:"):format(
    buffers.name(selection.buf, cwd),
    M.position(selection),
    options.modified and ", unsaved" or ""
  )
  return source .. "\n" .. fences.around(body, options.filetype)
end

return M
