-- Yanks the code block under the cursor, or else the entry.
local entries = require("pivi.session.conversation.entries")
local notify = require("pivi.base.notify")
local reader = require("pivi.base.markdown.blocks")
local scratch = require("pivi.base.scratch")
local shape = require("pivi.ui.transcript.shape")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")

local M = {}

local MARKDOWN = { user = "the message", answer = "the answer", summary = "the summary", note = "the note" }
local PLAIN = { thinking = "the thinking", attachment = "the attachment", notice = "the notice" }

---@param lines string[]
---@param number integer
---@return string[]? # the code of the block that this line is in
local function code_at(lines, number)
  local blocks = reader.new(lines)
  local block = number >= 1 and blocks:at(number)
  if not block or (block.kind ~= "fenced" and block.kind ~= "indented") then
    return nil
  end
  local code = {}
  -- What follows the text's last newline is no line.
  local last = math.min(blocks:last(block, number, #lines), lines[#lines] == "" and #lines - 1 or #lines)
  for position, line in ipairs(blocks:lines(block.first, last)) do
    local start, spare = blocks:start(block.first + position - 1)
    if not blocks:is_fence(block.first + position - 1) then
      code[#code + 1] = (" "):rep(spare) .. line:sub(start + (spare > 0 and 2 or 1))
    end
  end
  return code
end

---@param call pivi.Call
---@param on_header boolean
---@return string words
---@return string what
local function of_call(call, on_header)
  local args = entries.current_args(call)
  local command = text.of(call.name == "bash" and args.command or call.name == "nvim_lua" and args.code)
  local body = tools.body(call)
  if command ~= "" and (on_header or body == "") then
    return command, "the command"
  end
  return body, "the output"
end

---@param entry pivi.Entry
---@param line integer within it
---@return string[] lines none if there is nothing to take
---@return string what
local function choose(entry, line)
  local words, what = entries.current_text(entry), MARKDOWN[entry.kind] or PLAIN[entry.kind]
  if entry.kind == "call" then
    words, what = of_call(entry --[[@as pivi.Call]], line == 1)
  elseif MARKDOWN[entry.kind] and not shape.rendered(entry) then
    local code = code_at(text.lines(words), shape.title(entry) and line - 1 or line)
    if code then
      return code, "the code"
    end
  end
  return words == "" and {} or text.lines((words:gsub("\n$", ""))), what
end

---Has Neovim yank the lines, so that 'clipboard', `"0` and appending work as for any yank.
---@param lines string[]
---@param register string
local function yank(lines, register)
  local buf = scratch.buffer()
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  -- To name the register that 'clipboard' chose would leave out the other one of "unnamed,unnamedplus".
  local clipboard = vim.o.clipboard
  local default = clipboard:find("unnamedplus") and "+" or clipboard:find("unnamed") and "*" or '"'
  vim.api.nvim_buf_call(buf, function()
    vim.cmd(("silent keepjumps normal! gg%syG"):format(register == default and "" or '"' .. register))
  end)
  scratch.delete(buf)
end

---@param transcript pivi.Transcript in the current window
---@return nil
function M.at_cursor(transcript)
  local register = vim.v.register
  local folded = vim.fn.foldclosed(".")
  local index, line = transcript:locate(folded == -1 and vim.fn.line(".") or folded)
  local entry = index and transcript.conversation.entries[index]
  if not register:find('^[%w"*+_-]$') then
    return notify.warn(("the register %s cannot be written"):format(register))
  elseif not entry then
    return notify.info("there is nothing to yank here")
  end
  local lines, what = choose(entry, line)
  if not lines[1] then
    return notify.info(what .. " is empty")
  end
  yank(lines, register)
  local into = register == '"' and "" or ' into "' .. register
  if register:find("[*+]") and vim.fn.has("clipboard") == 0 then
    into = "; there is no clipboard"
  end
  notify.info(("yanked %s, %s%s"):format(what, text.count(#lines, "line"), into))
end

return M
