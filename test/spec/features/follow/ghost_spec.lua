local ghosts = require("pivi.features.follow.ghost")
local random = require("support.random")
local spec = require("support.spec")

---@return string[] # the texts that a call with these old texts strikes out, in the buffer's order
local function struck(old_texts)
  local edits = vim.tbl_map(function(old)
    return { oldText = old, newText = "new" }
  end, old_texts)
  local call = { id = "call", name = "edit", args = { path = "a.txt", edits = edits } }
  local live = {}
  function live.open_calls()
    return { call }
  end
  vim.api.nvim_buf_clear_namespace(0, -1, 0, -1)
  ghosts.update({ live = live, workspace = { root = vim.fn.getcwd() } }, {})
  return vim.tbl_map(function(mark)
    local _, row, column, details = unpack(mark)
    return table.concat(vim.api.nvim_buf_get_text(0, row, column, details.end_row, details.end_col, {}), "\n")
  end, vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { type = "highlight", details = true }))
end

---@return string[] # the parts, which the buffer of a.txt now has
local function open(count)
  local parts = random.list(function(position)
    return random.one_of({ "<%d>", "<%d é\n\n>" }):format(position)
  end, count, count)
  local content = random.text(function(position)
    return random.one_of({ "", "\n", "🚀 " }) .. parts[position]
  end, count, count)
  vim.cmd("silent edit! a.txt")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(content, "\n"))
  vim.bo.fileformat = random.one_of({ "unix", "dos" })
  vim.bo.endofline = random.boolean()
  return parts
end

spec.it("strikes out each old text, in whatever order they come", function()
  spec.for_all(function()
    return random.integer(1, 8)
  end, function(count)
    local parts = open(count)
    spec.equal(struck(random.shuffled(parts)), parts)
  end)
end)

spec.it("shows the newest 100 parts of an edit", function()
  local parts = open(130)
  spec.equal(struck(parts), vim.list_slice(parts, 31))
end)
