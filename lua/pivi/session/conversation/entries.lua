-- Pi's messages and stored entries as the entries of a transcript. Live and restored history both come through here.
local envelope = require("pivi.session.conversation.envelope")
local skills = require("pivi.session.conversation.skills")
local summaries = require("pivi.session.conversation.summary")
local text = require("pivi.base.text")

local M = {}

-- These enclose the view of the editor that follows a question to the help agent.
M.VIEW_OPENING = "\n\n<editor-view>\n"
M.VIEW_CLOSING = "\n</editor-view>"

---@alias pivi.CallState "streaming"|"running"|"done"|"failed"|"unanswered"

---@class pivi.Entry
---@field kind "user"|"attachment"|"answer"|"thinking"|"call"|"summary"|"note"|"notice"
---@field text string what was written; for a call, its output
---@field chunks? string[] the text so far, while it streams
---@field title? string of a summary or an extension's note
---@field level? "error"|"warning" of a notice
---@field custom? {kind: "messages"|"entries", id?: string, timestamp?: number, nth?: integer} what a note stands for
---@field rendering? pivi.Rendering

---@class pivi.Rendering how an extension draws an entry
---@field key integer
---@field lines pivi.Styled[] with none, the entry keeps its own look
---@field open? boolean its fold, when it was asked for
---@field made_for? table nil once it is out of date

---@class pivi.Call: pivi.Entry
---@field id? string
---@field name string
---@field args table<string, any>
---@field state pivi.CallState
---@field details? table
---@field changes? pivi.CallChanges what it did to files, if it did anything or is not covered
---@field timestamp? number of its result
---@field by_user? true a shell command of the user's own
---@field partial? pivi.PartialJson the arguments, while they stream
---@field depth? integer of a call that another call made; 1 below one of the model's
---@field lacks_result? true a restored nested call that succeeded, which is all that Pi stores of its result
---@field lacks_args? true nor has Pi stored its arguments

---@class pivi.Attached: pivi.Entry, pivi.Attachment

---@param value any
---@return table
local function table_of(value)
  return type(value) == "table" and value or {}
end

---@param content any a string or a list of blocks
---@return string
function M.text_of(content)
  if type(content) ~= "table" then
    return text.of(content)
  end
  local parts = {}
  for _, block in ipairs(content) do
    block = table_of(block)
    parts[#parts + 1] = block.type == "image" and ("[%s]"):format(text.of(block.mimeType)) or text.of(block.text)
  end
  return #parts == 1 and parts[1] or table.concat(parts, "\n")
end

---@param id any
---@param name any
---@param args any
---@return pivi.Call
function M.call(id, name, args)
  return {
    kind = "call",
    id = text.of(id),
    name = text.of(name),
    args = table_of(args),
    state = "unanswered",
    text = "",
  }
end

---@param call pivi.Call
---@param result table a tool's result, whole or partial
---@param state pivi.CallState
function M.answer_call(call, result, state)
  call.state = state
  call.text = M.text_of(result.content)
  call.details = type(result.details) == "table" and result.details or nil
end

---@param call pivi.Call
---@param changes? pivi.CallChanges
function M.give_changes(call, changes)
  local says_something = changes and (changes.count > 0 or changes.gaps[1] or changes.review or changes.goes_on)
  call.changes = says_something and changes or nil
end

---@param call pivi.Call
---@param message table a toolResult message
function M.pair(call, message)
  local changes, content = summaries.of(message)
  local result = changes and { content = content, details = message.details } or message
  M.answer_call(call, result, message.isError == true and "failed" or "done")
  M.give_changes(call, changes)
  call.timestamp = message.timestamp
end

---@param command any
---@param result? table a bashExecution message or the response to `bash`; nil while it runs
---@return pivi.Call
function M.shell(command, result)
  local call = M.call(nil, "bash", { command = command })
  call.by_user = true
  call.state = "running"
  if result then
    call.state = result.exitCode == 0 and "done" or "failed"
    call.text = text.of(result.output)
    call.details = {
      exitCode = result.exitCode,
      cancelled = result.cancelled,
      truncated = result.truncated,
      fullOutputPath = result.fullOutputPath,
    }
  end
  return call
end

---@param level "error"|"warning"
---@param words string
---@return pivi.Entry
function M.notice(level, words)
  return { kind = "notice", level = level, text = words }
end

---@param content any of a user's message
---@return string words
---@return pivi.Image[]
local function split_images(content)
  if type(content) ~= "table" then
    return text.of(content), {}
  end
  local parts = {}
  local images = {}
  for _, block in ipairs(content) do
    block = table_of(block)
    if block.type == "image" then
      images[#images + 1] = { type = "image", mimeType = text.of(block.mimeType), data = text.of(block.data) }
    else
      parts[#parts + 1] = text.of(block.text)
    end
  end
  return #parts == 1 and parts[1] or table.concat(parts, "\n"), images
end

---@param name string
---@param expansion string what the model got for a slash command
---@return pivi.Attached
local function expansion_entry(name, expansion)
  expansion = expansion:gsub("\n$", "")
  local about = text.count(text.line_count(expansion), "line")
  return { kind = "attachment", name = name, about = about, text = expansion, filetype = "markdown" }
end

---@param message table of the user's
---@return any # its content, with the /template that companion/typed.ts has noted in the place of the expansion
function M.typed_content(message)
  local typed = message.piviTyped
  if type(typed) ~= "table" or typed.format ~= 1 or type(typed.text) ~= "string" then
    return message.content
  end
  return vim.list_extend({ { type = "text", text = typed.text } }, (select(2, split_images(message.content))))
end

---@param message table
---@return pivi.Entry[]
local function from_user(message)
  local content = M.typed_content(message)
  local words, images = split_images(content)
  local list = { { kind = "user", text = words } }
  if images[1] or words:find(envelope.OPENING, 1, true) then
    local written, attachments, remarks = envelope.read(words)
    words = written
    list[1].text = written
    vim.list_extend(list, envelope.entries(attachments, images))
    for omission in remarks:gmatch("%[(Image omitted[^\n]*)%]") do
      list[#list + 1] = M.notice("warning", omission)
    end
  end
  local start = words:sub(-#M.VIEW_CLOSING) == M.VIEW_CLOSING and words:find(M.VIEW_OPENING, 1, true)
  if start then
    local view = words:sub(start + #M.VIEW_OPENING, -#M.VIEW_CLOSING - 1)
    list[1].text = words:sub(1, start - 1)
    list[#list + 1] = { kind = "summary", title = "Your view", text = view }
  end
  local typed, skill = skills.read(list[1].text)
  if skill then
    list[1].text = typed
    table.insert(list, 2, expansion_entry("skill " .. skill.name, skill.text))
  elseif content ~= message.content then
    table.insert(list, 2, expansion_entry("template " .. typed:match("^/?(%S*)"), (split_images(message.content))))
  end
  return list
end

---@param content any of a user's message, or its text
---@return string # what the user wrote, without what was attached to it
function M.authored(content)
  return from_user({ content = content })[1].text
end

---@param message table
---@return pivi.Entry[]
local function from_assistant(message)
  local list = {}
  local content = type(message.content) == "string" and { { type = "text", text = message.content } } or message.content
  for _, block in ipairs(table_of(content)) do
    block = table_of(block)
    if block.type == "text" and text.of(block.text) ~= "" then
      list[#list + 1] = { kind = "answer", text = block.text }
    elseif block.type == "thinking" and text.of(block.thinking) ~= "" then
      list[#list + 1] = { kind = "thinking", text = block.thinking }
    elseif block.type == "toolCall" then
      list[#list + 1] = M.call(block.id, block.name, block.arguments)
    end
  end
  if message.stopReason == "error" then
    list[#list + 1] = M.notice("error", "The model failed: " .. text.of(message.errorMessage))
  elseif message.stopReason == "aborted" then
    list[#list + 1] = M.notice("warning", "Aborted")
  elseif message.stopReason == "length" then
    list[#list + 1] = M.notice("warning", "The answer was cut at the model's output limit")
  end
  return list
end

---@param message table
---@return pivi.Entry[]
local function from_custom(message)
  if not message.display then
    return {}
  end
  local custom = { kind = "messages", id = message.id, timestamp = not message.id and message.timestamp or nil }
  return { { kind = "note", title = text.of(message.customType), text = M.text_of(message.content), custom = custom } }
end

---@param stored {id: string, customType: string} an extension's own entry, which shows only through its renderer
---@return pivi.Entry
function M.custom(stored)
  return { kind = "note", title = stored.customType, text = "", custom = { kind = "entries", id = stored.id } }
end

---@param compaction table
---@return pivi.Entry[]
local function from_compaction(compaction)
  local tokens = type(compaction.tokensBefore) == "number" and compaction.tokensBefore
  local title = tokens and ("Compacted from %s tokens"):format(text.rounded(tokens)) or "Compacted"
  return { { kind = "summary", title = title, text = text.of(compaction.summary) } }
end

---@param summary table
---@return pivi.Entry[]
local function from_branch_summary(summary)
  return { { kind = "summary", title = "Summary of another branch", text = text.of(summary.summary) } }
end

---By a message's role or a stored entry's type. The others are bookkeeping, and show nothing.
---@type table<any, fun(source: table): pivi.Entry[]>
local readers = {
  user = from_user,
  bashExecution = function(message)
    return { M.shell(message.command, message) }
  end,
  assistant = from_assistant,
  custom = from_custom,
  hookMessage = from_custom,
  custom_message = from_custom,
  compaction = from_compaction,
  compactionSummary = from_compaction,
  branch_summary = from_branch_summary,
  branchSummary = from_branch_summary,
}

---@param message table any message but a tool's result
---@return pivi.Entry[]
function M.from_message(message)
  local read = readers[message.role]
  return read and read(message) or {}
end

---@param stored table an entry of a session file
---@return pivi.Entry[]
function M.from_stored(stored)
  if stored.type == "message" then
    return M.from_message(table_of(stored.message))
  end
  local errors = stored.customType == "pivi-note" and table_of(table_of(stored.data).errors).text
  if type(errors) == "string" then
    return { M.notice("warning", "Pi was told: " .. errors) }
  end
  -- As a type, and not as a role, "custom" is an extension's private state.
  local read = stored.type ~= "custom" and readers[stored.type]
  return read and read(stored) or {}
end

---@param entry pivi.Entry
---@return string
function M.current_text(entry)
  return entry.chunks and table.concat(entry.chunks) or entry.text
end

---@param call pivi.Call
---@return table<string, any>
function M.current_args(call)
  return call.partial and table_of(call.partial:value()) or call.args
end

return M
