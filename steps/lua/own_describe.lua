-- Run with `nvim -l`: saves what a file of steps defines as JSON, or else why it is broken.

local loader = arg[1]
local path = arg[2]
local answer_file = arg[3]
local ok, defined = pcall(assert(loadfile(loader)), path, io.read("*a"))
local answer = {}
if not ok then
  -- Lua's search path says nothing of use about a missing module.
  answer.error = tostring(defined):gsub(":\n\tno field .*", "")
elseif #defined > 0 then
  answer.steps = defined
  for _, step in ipairs(defined) do
    step.run = nil
  end
end
vim.fn.writefile({ vim.json.encode(next(answer) and answer or vim.empty_dict()) }, answer_file)
