-- Saves a new text over an old one, and returns what went wrong, or "".
local old, new, line_end = ...
local buffers = require("pivi.workspace.buffers")
local patch = require("pivi.workspace.patch")
local path = vim.fn.tempname()

local function check()
  local file = assert(io.open(path, "wb"))
  file:write((old:gsub("\n", line_end)))
  file:close()
  local buf = assert(buffers.load(path))
  vim.api.nvim_set_current_buf(buf)
  assert(buffers.text(buf) == old, "the loaded text differs")
  local before = vim.fn.getline(1, "$")
  local hunks = patch.hunks(old, new)
  local namespace = vim.api.nvim_create_namespace("test")
  local touched = {}
  for _, hunk in ipairs(hunks) do
    for line = hunk[1], hunk[1] + hunk[2] - 1 do
      touched[line] = true
    end
  end
  for line = 1, #before do
    vim.api.nvim_buf_set_mark(buf, string.char(96 + line), line, 0, {})
    vim.api.nvim_buf_set_extmark(buf, namespace, line - 1, 0, { id = line })
  end

  local start = require("pivi.workspace.content").of(buf)
  local saved, problem = require("pivi.workspace.save").apply(buf, start, { text = new, format = start.format }, hunks)
  assert(saved and #saved.remarks == 0, problem or vim.inspect(saved))
  local expected = new:gsub("\n", old:find("\n") and line_end or "\n")
  assert(require("pivi.base.paths").read(path, math.huge) == expected, "the file differs")
  assert(buffers.text(buf) == new and not vim.bo.modified, "the buffer differs")
  for line, content in ipairs(before) do
    if not touched[line] and content ~= "" then
      local at = vim.api.nvim_buf_get_mark(buf, string.char(96 + line))[1]
      assert(vim.fn.getline(at) == content, "a mark left line " .. line)
      local row = vim.api.nvim_buf_get_extmark_by_id(buf, namespace, line, {})[1]
      assert(row + 1 == at, "an extmark left line " .. line)
    end
  end

  assert(old == new or vim.fn.undotree().seq_cur == 1, "not one undo step")
  vim.cmd("silent undo")
  assert(vim.deep_equal(vim.fn.getline(1, "$"), before), "undo gave other lines")
  vim.cmd("doautocmd TextChanged")
  assert(buffers.text(buf) == old, "undo gave another last newline")
  vim.cmd("silent redo | doautocmd TextChanged")
  assert(buffers.text(buf) == new, "redo gave another text")
end

local _, fault = pcall(check)
vim.cmd("bwipeout!")
os.remove(path)
return fault or ""
