-- Draws other rows over a wrapped line. Concealed text still takes up its rows, and a hidden line's virtual lines are
-- hidden with it. So the line is stretched to as many rows as it needs, and each of them is overlaid.
-- A line that the user moves along, selects or finds a match in shows its own text.
local by_buffer = require("pivi.ui.transcript.by_buffer")

local M = {}

local WRAPPING = { "wrap", "linebreak", "breakindent", "breakindentopt", "showbreak", "conceallevel" }
local GUTTER = { "number", "relativenumber", "numberwidth", "signcolumn", "foldcolumn", "statuscolumn" }
local SEARCH_MS = 20

---@alias pivi.Cover "covered"|"uncovered"

---@type {buf?: integer, first?: integer, last?: integer}
local uncovered = {}
---@type {row?: string, column?: integer}
local cursor = {}
local watching = false

---@param win integer
---@return string # the options that decide where its lines wrap
function M.wrapping(win)
  return vim.iter(WRAPPING):fold("", function(words, name)
    return words .. " " .. tostring(vim.wo[win][name])
  end)
end

---@param buf integer
---@param number integer a line of the buffer
---@return pivi.Cover
function M.wanted(buf, number)
  return buf == uncovered.buf and number >= uncovered.first and number <= uncovered.last and "uncovered" or "covered"
end

---@return boolean
local function is_on_match()
  local pattern = vim.fn.getreg("/") --[[@as string]]
  local searched, found = pcall(vim.fn.searchpos, pattern, "cn", vim.fn.line("."), SEARCH_MS)
  return searched and found[2] == vim.fn.col(".")
end

---Moving up and down uncovers nothing, wherever in a line that leaves the cursor.
---@param buf integer the current one
---@return table
local function around_cursor(buf)
  local view, before = vim.fn.winsaveview(), cursor
  local row = table.concat({ buf, view.lnum, view.topline, view.skipcol, vim.fn.winline() }, " ")
  cursor = { row = row, column = view.col }
  local sideways = row == before.row and view.col ~= before.column
  local stays = uncovered.buf == buf and uncovered.first == view.lnum
  if vim.fn.mode():find("^[vV\22sS\19]") or (view.col > 0 and (sideways or stays or is_on_match())) then
    local other_end = vim.fn.line("v")
    return { buf = buf, first = math.min(view.lnum, other_end), last = math.max(view.lnum, other_end) }
  end
  return {}
end

---Has the lines painted again when `wanted` changes, or where they wrap.
local function watch()
  watching = true
  local group = vim.api.nvim_create_augroup("pivi.cover", {})
  vim.api.nvim_create_autocmd({ "CursorMoved", "ModeChanged", "BufEnter", "WinEnter" }, {
    group = group,
    callback = function()
      local buf = vim.api.nvim_get_current_buf()
      local before = uncovered
      uncovered = by_buffer[buf] and around_cursor(buf) or {}
      for _, changed in pairs(vim.deep_equal(before, uncovered) and {} or { before.buf, uncovered.buf }) do
        if by_buffer[changed] then
          vim.api.nvim__redraw({ buf = changed, valid = false, flush = false })
        end
      end
    end,
  })
  vim.api.nvim_create_autocmd("OptionSet", {
    group = group,
    pattern = vim.list_extend(vim.list_slice(WRAPPING), GUTTER),
    callback = function()
      local transcript = by_buffer[vim.api.nvim_get_current_buf()]
      if transcript then
        transcript.painting:request()
      end
    end,
  })
end

---@param canvas pivi.Canvas with a window
---@param number integer
---@return integer # the rows that the line takes by itself
function M.height(canvas, number)
  return math.max(math.ceil((vim.fn.virtcol({ canvas.row + number, "$" }, false, canvas.win) - 1) / canvas.width), 1)
end

---@param chunks pivi.Chunks
---@param before integer
---@param width integer
---@return pivi.Chunks # with spaces before and after it, to fill that width
local function padded(chunks, before, width)
  local row = vim.list_extend({ { (" "):rep(before) } }, chunks)
  for _, chunk in ipairs(row) do
    width = width - vim.api.nvim_strwidth(chunk[1])
  end
  return vim.list_extend(row, { { (" "):rep(width) } })
end

---Pushes the line's last characters down, each to a row of its own. Scrolling sticks at a row that has none.
---@param canvas pivi.Canvas with a window
---@param number integer
---@param line string
---@param start integer bytes to leave where they are
---@param height integer
local function stretch(canvas, number, line, start, height)
  local columns = {}
  local column = start
  for _, character in ipairs(vim.fn.split(line:sub(start + 1):gsub("%z", "\n"), [[\zs]])) do
    -- Before a character of 'breakat', Neovim does not draw virtual text as it measures it.
    columns[#columns + 1] = column > start and not vim.o.breakat:find(character, 1, true) and column or nil
    column = column + #character
  end
  for position = math.max(#columns - height + 1, 1), #columns do
    if M.height(canvas, number) >= height then
      return
    end
    local cells = vim.fn.virtcol({ canvas.row + number, columns[position] }, false, canvas.win)
    canvas:insert(number, columns[position], (" "):rep(-cells % canvas.width))
  end
end

---@param canvas pivi.Canvas with a window
---@param number integer
---@param margin integer the cells left of the rows, in which the line's own start stays in sight
---@param start integer the bytes of that start
---@param rows pivi.Chunks[]
---@return boolean covered
function M.paint(canvas, number, margin, start, rows)
  local width, in_buffer = canvas.width, canvas.row + number
  if not watching then
    watch()
  end
  canvas.covers[in_buffer] = M.wanted(canvas.buf, in_buffer)
  if canvas.covers[in_buffer] == "uncovered" then
    return false
  end
  local line = canvas:lines(number, number)[1]
  if M.height(canvas, number) < #rows then
    stretch(canvas, number, line, start, #rows)
  end
  local height = M.height(canvas, number)
  for row = 1, height do
    local left = row == 1 and math.min(vim.fn.strdisplaywidth(line:sub(1, start)), margin) or 0
    local first = row > 1 and vim.fn.virtcol2col(canvas.win, in_buffer, (row - 1) * width + 1)
    -- After the row's first character, since what leads up to that is part of the row above.
    canvas:mark(number, first and (line:find("[^\128-\191]", first + 1) or #line + 1) - 1 or 0, {
      virt_text = padded(rows[row] or {}, margin - left, width - left),
      virt_text_win_col = left,
      -- The rows that 'smoothscroll' has passed are all drawn on the first that shows, so a later one must win.
      priority = 200 + row,
    })
  end
  -- A line can have fewer characters than rows.
  if height < #rows then
    local rest = vim.tbl_map(function(row)
      return padded(row, margin, width)
    end, vim.list_slice(rows, height + 1))
    canvas:mark(number, 0, { virt_lines = rest })
  end
  return true
end

return M
