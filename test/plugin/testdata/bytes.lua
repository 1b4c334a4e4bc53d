-- Edits one word of a file as the companion does, under some options, and returns the file's bytes in hex.
local bytes, before_read, after_read, typed = ...
local files = require("pivi.workspace.file_tools")
local path = vim.fn.tempname()
local caller = { workspace = require("pivi.workspace").new("/", function()
  return "test", false
end) }

local file = assert(io.open(path, "wb"))
file:write((vim.text.hexdecode(bytes)))
file:close()
vim.cmd("set ffs& fencs& " .. before_read)
vim.cmd("silent edit " .. path)
vim.cmd("setlocal " .. after_read .. " nomodified")

if typed then
  vim.cmd("silent %substitute/\\w*WORD/unsaved &/e")
end

local start = files.checkout({ path = path }, caller)
local edit = start
  and { path = path, text = start.text:gsub("unsaved ", ""):gsub("WORD", "other"), version = start.version, call = "1" }
local saved
local refusal = "refused"
if edit then
  saved, refusal = files.edit(edit, caller)
end
local result = saved and vim.text.hexencode(require("pivi.base.paths").read(path, math.huge)) or refusal
vim.cmd("bwipeout!")
os.remove(path)
return result
