-- Subcommands that look into an entry: the one under the cursor, else the newest that fits.
local history = require("pivi.app.commands.history")
local notify = require("pivi.base.notify")
local paths = require("pivi.base.paths")
local registry = require("pivi.session.registry")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")
local viewer = require("pivi.ui.viewer")
local views = require("pivi.ui.views")

local M = {}

local MAX_OUTPUT_BYTES = 256 * 1024 * 1024

---@param session pivi.Session
---@return pivi.Call? entry of any kind
---@return integer? offset the cursor's line in it
local function under_cursor(session)
  local transcript = views.of(session).transcript
  if vim.api.nvim_get_current_buf() == transcript.buf then
    local index, offset = transcript:locate(vim.fn.foldclosed(".") == -1 and vim.fn.line(".") or vim.fn.foldclosed("."))
    return transcript.conversation.entries[index], --[[@as pivi.Call?]]
      offset
  end
end

---@param missing string
---@param fits fun(call: pivi.Call, cwd: string): any
---@param run fun(call: pivi.Call, cwd: string)
---@param preferred? fun(call: pivi.Call): any which entries count first, when the cursor does not decide
---@return pivi.Subcommand
local function on_call(missing, fits, run, preferred)
  return {
    run = function()
      local session = registry.help_at_cursor() or registry.active()
      if not session then
        return notify.warn(missing)
      end
      local conversation = session.live.conversation
      local function is_fitting(entry)
        return entry and entry.kind == "call" and fits(entry, session.workspace.root)
      end
      local call = under_cursor(session)
      if call and call.kind == "call" and not is_fitting(call) then
        return notify.warn(missing .. " in this entry")
      elseif not is_fitting(call) then
        local index = preferred
          and conversation:find(conversation.last, -1, function(entry)
            return is_fitting(entry) and preferred(entry --[[@as pivi.Call]])
          end)
        call = conversation.entries[index or conversation:find(conversation.last, -1, is_fitting)] --[[@as pivi.Call?]]
      end
      if not call then
        return notify.warn(missing)
      end
      run(call, session.workspace.root)
    end,
  }
end

---@param call pivi.Call
local function show_output(call)
  local output = call.text
  local path = call.details and call.details.fullOutputPath
  if type(path) == "string" then
    local whole, problem = paths.read(path, MAX_OUTPUT_BYTES)
    output = whole or output
    if not whole then
      notify.warn(("the full output %s; this is its end"):format(problem))
    end
  end
  viewer.tab({ { name = "output", lines = text.lines(text.plain(output)) } })
end

---@param call pivi.Call
---@param cwd string
local function fill_quickfix(call, cwd)
  local name, subject = tools.header(call)
  require("pivi.ui.lists").open(name .. " " .. subject, tools.locations(call, cwd))
end

---@param attached pivi.Attached
---@param offset integer the cursor's line in it
---@param cwd string
local function open_attachment(attached, offset, cwd)
  local path = paths.resolve(attached.name, cwd)
  if attached.image then
    require("pivi.features.attach.image").open(attached.image)
  elseif vim.fn.filereadable(path) == 1 then
    source.open({ path = path, line = (tonumber(attached.about:match("^lines? (%d+)")) or 1) + math.max(offset - 2, 0) })
  else
    viewer.tab({ { name = "attachment", lines = text.lines(attached.text) } })
  end
end

---Goes to the file of the entry under the cursor, or to its output if it has no file.
---@param session pivi.Session
---@return nil
function M.open_place(session)
  local call, offset = under_cursor(session)
  if call and offset and call.kind == "attachment" then
    return open_attachment(call --[[@as pivi.Attached]], offset, session.workspace.root)
  elseif not call or call.kind ~= "call" then
    return notify.info("this entry has no place to open")
  end
  local location = tools.place(
    call,
    session.workspace.root,
    offset > 1 and math.min(offset - 1, text.line_count(tools.body(call))) or nil
  )
  if location then
    source.open(location)
  elseif call.lacks_result then
    notify.info("Pi stores no output of a nested call")
  else
    show_output(call)
  end
end

---@type table<string, pivi.Subcommand>
M.subcommands = {
  detail = on_call("no tool call to show", function()
    return true
  end, function(call)
    require("pivi.ui.detail").show(call)
  end),
  diff = on_call("no diff", function(call)
    return text.of(call.details and call.details.diff) ~= "" or call.changes
  end, function(call, cwd)
    if call.changes then
      history.show_changes_of(call)
    else
      require("pivi.ui.diff").show(call, cwd)
    end
  end),
  output = on_call(
    "no output",
    function(call)
      return call.text ~= ""
    end,
    show_output,
    function(call)
      return call.name == "bash"
    end
  ),
  quickfix = on_call(
    "no places to list",
    function(call, cwd)
      return #tools.locations(call, cwd) > 0
    end,
    fill_quickfix,
    function(call)
      return tools.look(call).locations
    end
  ),
}

return M
