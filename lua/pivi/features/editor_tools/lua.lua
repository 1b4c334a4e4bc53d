-- The tool nvim_lua.
local in_editor = require("pivi.workspace.capture.in_editor")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")

local M = {}

local MAX_RESULT_BYTES = 50 * 1024
local INSTRUCTIONS_PER_CHECK = 100000

---@param ... any
---@return {n: integer, [integer]: any}
local function pack(...)
  return { n = select("#", ...), ... }
end

---Calls a function, and ends it at the deadline if it is still in Lua.
---@param chunk function
---@param milliseconds number
---@return {n: integer, [integer]: any} # as from pcall
local function call_within(chunk, milliseconds)
  local deadline = vim.uv.hrtime() + milliseconds * 1e6
  local hook = { debug.gethook() }
  -- Compiled code never calls a hook.
  if jit then
    jit.off(chunk, true)
  end
  debug.sethook(function()
    if vim.uv.hrtime() > deadline then
      error("the code ran past its deadline and was stopped", 0)
    end
  end, "", INSTRUCTIONS_PER_CHECK)
  local results = pack(pcall(chunk))
  debug.sethook(unpack(hook))
  return results
end

---@param args {code: string, call: string}
---@param caller pivi.WorkspaceCaller
---@return string? result
---@return string? refusal
function M.run(args, caller)
  local code = text.of(args.code)
  local chunk, mistake = loadstring("return " .. code, "=code")
  if not chunk then
    chunk, mistake = loadstring(code, "=code")
  end
  if not chunk then
    return nil, mistake
  end
  local output = {}
  local results = {}
  ---@param ... any
  local function say(...)
    local values = pack(...)
    for position = 1, values.n do
      values[position] = type(values[position]) == "string" and values[position] or vim.inspect(values[position])
    end
    output[#output + 1] = table.concat(values, "\t")
  end
  -- The chunk's own `print` alone is caught, so that callbacks which it leaves behind still reach the user.
  local globals = getfenv(0)
  local environment = setmetatable({ print = say }, { __index = globals, __newindex = globals })
  setfenv(chunk, environment)
  in_editor.run(caller.workspace, text.of(args.call), function()
    vim.api.nvim_win_call(source.find() or 0, function()
      results = call_within(chunk, caller.left_ms)
    end)
  end)
  environment.print = nil
  if results.n > 1 or #output == 0 then
    say(unpack(results, 2, math.max(results.n, 2)))
  end
  local answer = table.concat(output, "\n")
  if #answer > MAX_RESULT_BYTES then
    answer = ("%s\n[cut at %d of %d bytes]"):format(text.head(answer, MAX_RESULT_BYTES), MAX_RESULT_BYTES, #answer)
  end
  if not results[1] then
    return nil, answer
  end
  return answer
end

return M
