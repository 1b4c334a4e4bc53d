-- Subcommands that look into an entry: the one under the cursor, else the newest that fits.
local history = require("pivi.app.commands.history")
local notify = require("pivi.base.notify")
local paths = require("pivi.base.paths")
local registry = require("pivi.session.registry")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")
local viewer = require("pivi.ui.viewer")
local views = require("pivi.ui.views")

local M = {}

local MAX_OUTPUT_BYTES = 256 * 1024 * 1024

---@param session pivi.Session
---@return pivi.Call? entry of any kind
---@return integer? offset the cursor's line in it
---@return integer? index
local function under_cursor(session)
  local transcript = views.of(session).transcript
  if vim.api.nvim_get_current_buf() == transcript.buf then
    local index, offset = transcript:locate(vim.fn.foldclosed(".") == -1 and vim.fn.line(".") or vim.fn.foldclosed("."))
    return transcript.conversation.entries[index], --[[@as pivi.Call?]]
      offset,
      index
  end
end

---@param missing string
---@param fits fun(call: pivi.Call): any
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
        return entry and entry.kind == "call" and fits(entry)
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

---@param entry pivi.Entry|pivi.Call|pivi.Attached
---@param offset integer the cursor's line in it
---@param cwd string
---@return pivi.Location? # in the file that the entry is about
local function own_place(entry, offset, cwd)
  if entry.kind == "call" then
    ---@cast entry pivi.Call
    return tools.place(entry, cwd, offset > 1 and math.min(offset - 1, text.line_count(tools.body(entry))) or nil)
  end
  local path = entry.kind == "attachment" and not entry.image and paths.resolve(entry.name, cwd)
  if path and vim.fn.filereadable(path) == 1 then
    return { path = path, line = (tonumber(entry.about:match("^lines? (%d+)")) or 1) + math.max(offset - 2, 0) }
  end
end

---@param entry pivi.Entry|pivi.Call|pivi.Attached one that leads to no file
local function show_content(entry)
  if entry.image then
    require("pivi.features.attach.image").open(entry.image)
  elseif entry.kind == "attachment" then
    viewer.tab({ { name = "attachment", lines = text.lines(entry.text) } })
  elseif entry.kind ~= "call" then
    notify.info("this line has no place to open")
  elseif entry.lacks_result then
    notify.info("Pi stores no output of a nested call")
  else
    show_output(entry --[[@as pivi.Call]])
  end
end

---@param session pivi.Session
---@param opening pivi.Opening
---@param otherwise fun(entry: pivi.Entry)
---@return nil
local function open(session, opening, otherwise)
  local entry, offset, index = under_cursor(session)
  if not (entry and offset and index) then
    return notify.info("this line has no place to open")
  end
  -- A closed fold shows a line of the text only if that is one of a preview, cut short.
  local is_folded = vim.fn.foldclosed(".") ~= -1
  local is_hidden = is_folded and (offset == 1 or vim.fn.foldclosedend(".") > vim.fn.foldclosed("."))
  local spot = {
    index = index,
    line = (is_hidden or entry.kind == "attachment" and offset == 1) and "" or vim.api.nvim_get_current_line(),
    column = is_folded and 0 or vim.fn.col(".") - 1,
    own = own_place(entry, offset, session.workspace.root),
  }
  require("pivi.app.commands.places").open(session, spot, opening, function()
    otherwise(entry)
  end)
end

---Goes to the place at the cursor, else to the entry's file, else to its image or its output.
---@param session pivi.Session
function M.open_place(session)
  open(session, nil, show_content)
end

---As `gf` and its relatives do, but never in the transcript's window.
---@param session pivi.Session
---@param opening pivi.Opening
function M.open_file(session, opening)
  if vim.fn.mode() ~= "n" then
    vim.cmd.normal({ vim.keycode("<Esc>"), bang = true })
  end
  open(session, opening, function()
    notify.info("this line names no file that exists")
  end)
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
  quickfix = {
    run = function()
      local session = registry.help_at_cursor() or registry.active()
      if not session then
        return notify.warn("no places to list")
      end
      require("pivi.app.commands.places").fill_quickfix(session, select(3, under_cursor(session)))
    end,
  },
}

return M
