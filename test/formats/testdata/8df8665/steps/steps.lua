local steps = require("pivi-e2e.steps.v1")

steps.action("I mark line {int}", function(line)
  vim.api.nvim_buf_set_mark(0, "a", line, 0, {})
end)

steps.check("line {int} is marked", function(line)
  local marked = vim.api.nvim_buf_get_mark(0, "a")[1]
  return marked == line, "the mark is on line " .. marked
end, "Mark a is on that line.")

steps.list("a note that says {string}", {
  { 'a file "note.txt" containing:', "<1>" },
  'the file "note.txt" contains "<1>"',
})
