-- A range or a Visual selection as a part of a message. It is plain text from here on, so it is a snapshot.
local buffers = require("pivi.workspace.buffers")
local fences = require("pivi.fences")

local M = {}

local MAX_BYTES = 1024 * 1024

---@class pivi.Selection
---@field buf integer
---@field kind string "v", "V" or CTRL-V
---@field first integer[] as from getpos()
---@field last integer[]
---@field lines string[]
---@field region {type: string, exclusive?: boolean} as getregion() takes it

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

---@param kind string
---@param first integer[]
---@param last integer[]
---@param to_line_ends boolean a block that was drawn with `$`
---@param max_lines? integer
---@param exclusive? boolean in place of what 'selection' says
---@return pivi.Selection
local function take(kind, first, last, to_line_ends, max_lines, exclusive)
  if first[2] > last[2] or (first[2] == last[2] and first[3] > last[3]) then
    first, last = last, first
  end
  for _, position in ipairs({ first, last }) do
    position[3] = math.min(position[3], vim.fn.col({ position[2], "$" }))
  end
  local width, stop = "", last
  if max_lines and last[2] - first[2] >= max_lines then
    local line = first[2] + max_lines - 1
    local edge = vim.fn.virtcol({ last[2], last[3] }) --[[@as integer]]
    local column = vim.fn.virtcol2col(0, line, kind == "\22" and edge or vim.v.maxcol)
    stop = { 0, line, math.max(column, 1), 0 }
  end
  if kind == "\22" and to_line_ends then
    local widest = 1
    for line = first[2], stop[2] do
      widest = math.max(widest, vim.fn.virtcol({ line, "$" }) --[[@as integer]])
    end
    width = tostring(widest)
  end
  local region = { type = kind .. width, exclusive = exclusive }
  local lines = vim.tbl_map(function(line)
    -- Vimscript holds a NUL as a newline; a block is padded to its width.
    return ((width ~= "" and line:gsub(" +$", "") or line):gsub("\n", " "))
  end, vim.fn.getregion(first, stop, region))
  return {
    buf = vim.api.nvim_get_current_buf(),
    kind = kind,
    first = first,
    last = last,
    lines = lines,
    region = region,
  }
end

---What the user had selected for a command: its range, or the live selection under a `<Cmd>` mapping.
---@param command? vim.api.keyset.create_user_command.command_args
---@param max_lines? integer read no more of it than this
---@return pivi.Selection?
function M.of(command, max_lines)
  if not command then
    return nil
  elseif command.range > 0 and not is_visual_range(command) then
    return take("V", { 0, math.max(command.line1, 1), 1, 0 }, { 0, math.max(command.line2, 1), 1, 0 }, false, max_lines)
  elseif command.range == 0 and not vim.fn.mode():find("^[vV\22]") then
    return nil
  end
  local view = vim.fn.winsaveview()
  if not vim.fn.mode():find("^[vV\22]") then
    -- The marks do not tell whether a block was drawn with `$`.
    vim.cmd("normal! gv")
  end
  local selection =
    take(vim.fn.mode(), vim.fn.getpos("v"), vim.fn.getpos("."), vim.fn.getcurpos()[5] >= vim.v.maxcol, max_lines)
  vim.cmd("normal! \27")
  vim.fn.winrestview(view)
  return selection
end

---@return pivi.Selection # the cursor's line
function M.of_line()
  return take("V", vim.fn.getpos("."), vim.fn.getpos("."), false)
end

---@param motion "line"|"char"|"block" as 'operatorfunc' gets it
---@return pivi.Selection
function M.of_motion(motion)
  local kind = ({ line = "V", char = "v", block = "\22" })[motion]
  return take(kind, vim.fn.getpos("'["), vim.fn.getpos("']"), false, nil, false)
end

---@param selection pivi.Selection in the current buffer
---@return [integer, integer][] # for each of its lines, the bytes before it and up to its end
function M.spans(selection)
  return vim.tbl_map(function(ends)
    local size = vim.fn.col({ ends[1][2], "$" }) - 1
    -- A column of 0 stands for a line that ends before the selection begins.
    return ends[1][3] == 0 and { size, size } or { ends[1][3] - 1, math.max(ends[2][3], ends[1][3] - 1) }
  end, vim.fn.getregionpos(selection.first, selection.last, selection.region))
end

---@param selection pivi.Selection
---@return string # such as "lines 3-5" or "line 3, columns 2-7"
function M.position(selection)
  local top, left, bottom, right = selection.first[2], selection.first[3], selection.last[2], selection.last[3]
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
