-- How a tool call looks. Each known tool has one small table; what it leaves out comes from the default.
local changed = require("pivi.ui.tools.changed")
local entries = require("pivi.session.conversation.entries")
local text = require("pivi.base.text")

local M = {}

local TAIL_LINES = 6
local SHORT_REASON_BYTES = 40

---@class pivi.Location
---@field path string absolute
---@field line integer
---@field column? integer
---@field text? string
---@field type? string as in a quickfix list
---@field body_line? integer the line of the entry's body that stands for it

---@alias pivi.Previewer fun(body: string[], call: pivi.Call): integer[] the lines that show unfolded, in order

---@class pivi.Look
---@field subject? fun(args: table): string what the call is about
---@field about_file? boolean the subject is a path
---@field outcome? fun(call: pivi.Call): string of a call that succeeded
---@field reason? fun(call: pivi.Call): string of a call that failed
---@field body? fun(call: pivi.Call): string what a call that succeeded unfolds to
---@field output? fun(call: pivi.Call): string what any other call does
---@field preview? pivi.Previewer of a call that succeeded
---@field cause? pivi.Previewer of a call that failed
---@field paint? fun(canvas: pivi.Canvas, call: pivi.Call) decorates that body
---@field locations? fun(call: pivi.Call, cwd: string): pivi.Location[]
---@field place? fun(call: pivi.Call, cwd: string, body_line?: integer): pivi.Location? where `<CR>` goes

---@type table<string, pivi.Look>
local looks = {
  bash = require("pivi.ui.tools.bash"),
  edit = require("pivi.ui.tools.edit"),
  grep = require("pivi.ui.tools.grep"),
  nvim_definition = require("pivi.ui.tools.places"),
  nvim_findings = require("pivi.ui.tools.findings"),
  nvim_hover = require("pivi.ui.tools.hover"),
  nvim_lua = require("pivi.ui.tools.lua"),
  nvim_open = require("pivi.ui.tools.open"),
  nvim_references = require("pivi.ui.tools.places"),
  nvim_rename = require("pivi.ui.tools.rename"),
  nvim_symbols = require("pivi.ui.tools.places"),
  read = require("pivi.ui.tools.read"),
  write = require("pivi.ui.tools.write"),
}

---@param args table
---@return string
local function default_subject(args)
  local words = {}
  for name, value in pairs(args) do
    if type(value) ~= "table" and value ~= vim.NIL then
      words[#words + 1] = ("%s=%s"):format(name, text.one_line(tostring(value), 60))
    end
  end
  table.sort(words)
  return #words == 1 and (words[1]:gsub("^[^=]*=", "")) or table.concat(words, " ")
end

---@param call pivi.Call
---@return pivi.Look
function M.look(call)
  return looks[call.name] or {}
end

---@param call pivi.Call
---@return string
local function outcome_of(call)
  local look = M.look(call)
  if call.lacks_result then
    return "result not stored"
  elseif call.state == "done" then
    if look.outcome then
      local details = call.details or {}
      return look.outcome(call)
        .. (details.savedWithUnsaved and ", saved with your unsaved text" or "")
        .. (type(details.newErrors) == "number" and ", " .. text.count(details.newErrors, "new error") or "")
    end
    local output = text.plain(call.text)
    local lines = text.line_count(output)
    return lines == 0 and "done" or lines == 1 and #output <= 60 and output or text.count(lines, "line")
  elseif call.state == "failed" then
    return look.reason and look.reason(call) or call.text:match("%S[^\r\n]*") or "failed"
  end
  return call.state == "unanswered" and "no result" or "running"
end

---@param call pivi.Call
---@param short? boolean
---@return [string, string][] # what follows its own outcome, each piece with a highlight group
local function changes_of(call, short)
  local pieces = {}
  local files = changed.files(call, short)
  local gap = changed.gap(call)
  pieces[#pieces + 1] = gap and { " · " .. gap, "PiviWarning" }
  pieces[#pieces + 1] = files and { " · " .. files, "PiviPath" }
  return pieces
end

---@param call pivi.Call
---@return string? # what it did to files
function M.changes_line(call)
  local words = vim.iter(changes_of(call)):fold("", function(joined, piece)
    return joined .. piece[1]
  end)
  return words:match("^ (.*)")
end

---The three parts of a call's one line.
---@param call pivi.Call
---@return string name
---@return string subject
---@return string outcome
function M.header(call)
  local subject = call.lacks_args and "(arguments not stored)"
    or (M.look(call).subject or default_subject)(entries.current_args(call))
  local outcome = text.one_line(outcome_of(call))
  for _, piece in ipairs(call.changes and changes_of(call) or {}) do
    outcome = outcome .. piece[1]
  end
  return call.by_user and "$" or text.one_line(call.name), text.one_line(subject), outcome
end

---@param call pivi.Call
---@param short? boolean for a line that has no room for all of it
---@return [string, string][] # the pieces of its outcome, each with a highlight group
function M.colour_outcome(call, short)
  local outcome = text.one_line(outcome_of(call))
  if call.state == "failed" then
    return { { outcome, "PiviFailed" }, unpack(changes_of(call, short)) }
  end
  local rest, errors = outcome:match("^(.*)(, %d+ new errors?)$")
  local added, removed = (rest or outcome):match("^(%+%d+ )(%-%d+)$")
  local pieces = added and { { added, "PiviAddedText" }, { removed, "PiviRemovedText" } }
    or { { rest or outcome, "PiviDim" } }
  pieces[#pieces + 1] = errors and { errors, "PiviWarning" }
  local changes = changes_of(call, short)
  -- What a command did to files says more than how much it printed.
  if short and changes[1] and pieces[1][2] == "PiviDim" and not pieces[2] then
    changes[1][1] = changes[1][1]:gsub("^ · ", "")
    return changes
  end
  return vim.list_extend(pieces, changes)
end

---@param call pivi.Call
---@return string
function M.body(call)
  local look = M.look(call)
  local make = call.state == "done" and not call.lacks_result and look.body or look.output
  return make and make(call) or text.plain(call.text)
end

---@type pivi.Previewer
local function tail(body)
  local last = #body
  while last > 0 and not body[last]:find("%S") do
    last = last - 1
  end
  return vim.fn.range(math.max(last - TAIL_LINES + 1, 1), last)
end

---@param call pivi.Call
---@return boolean # whether it failed for a reason that a narrow window would cut. An errno says all at its start.
function M.has_long_reason(call)
  local reason = call.state == "failed" and not M.look(call).reason and outcome_of(call) or ""
  return #reason > SHORT_REASON_BYTES and not reason:find("^E%u+: ")
end

---The call's own line has the error's first, unless that is long.
---@type pivi.Previewer
local function rest_of_error(body, call)
  local rest = vim.list_slice(body)
  for number, line in ipairs(M.has_long_reason(call) and {} or body) do
    if line:find("%S") then
      rest[number] = ""
      break
    end
  end
  -- Pi repeats the arguments that it refuses.
  local repeated = vim.iter(ipairs(rest)):find(function(_, line)
    return line == "Received arguments:"
  end)
  return require("pivi.ui.tools.cause").of(vim.list_slice(rest, 1, repeated and repeated - 1))
end

---@param call pivi.Call
---@return pivi.Previewer? # nil if the call is one line
function M.previewer(call)
  local look = M.look(call)
  if call.state == "failed" then
    return look.cause or rest_of_error
  end
  return (call.state == "running" or call.by_user) and tail or call.state == "done" and look.preview or nil
end

---@param number number
---@return integer
local function position(number)
  return number >= 1 and math.floor(math.min(number, 2 ^ 31 - 1)) or 1
end

---A model can write any number for a line, and a NUL in a path.
---@param location? pivi.Location
---@return pivi.Location? # one that Neovim takes
local function usable(location)
  if location and not location.path:find("%z") then
    location.line = position(location.line)
    location.column = location.column and position(location.column)
    return location
  end
end

---@param call pivi.Call
---@param cwd string
---@return pivi.Location[]
function M.locations(call, cwd)
  local look = M.look(call)
  if look.locations then
    return call.state == "done" and vim.iter(look.locations(call, cwd)):map(usable):totable() or {}
  end
  return { look.place and usable(look.place(call, cwd)) or nil }
end

---@param call pivi.Call
---@param cwd string
---@param body_line? integer the cursor's line in the body
---@return pivi.Location?
function M.place(call, cwd, body_line)
  local look = M.look(call)
  if look.place then
    return usable(look.place(call, cwd, call.state == "done" and body_line or nil))
  end
  local locations = M.locations(call, cwd)
  local from_cursor = vim.iter(locations):find(function(location)
    return (location.body_line or 0) >= (body_line or 0)
  end)
  return from_cursor or locations[#locations]
end

return M
