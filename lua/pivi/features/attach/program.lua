-- Runs git or ripgrep, with a bound on its time and on its output.
local M = {}

M.TIMEOUT_MS = 10000

---@class pivi.Output
---@field text string
---@field code integer 124 after the timeout
---@field cut boolean it had more to say
---@field complaint string

---@param command string[]
---@param cwd string
---@param max_bytes integer
---@param on_exit fun(output: pivi.Output) called in a fast context
---@return vim.SystemObj? # nil if it cannot start
function M.start(command, cwd, max_bytes, on_exit)
  local chunks = {}
  local bytes = 0
  local started = false
  local process
  local function collect(_, chunk)
    if chunk and bytes <= max_bytes then
      chunks[#chunks + 1] = chunk
      bytes = bytes + #chunk
    elseif chunk and process then
      process:kill("sigterm")
    end
  end
  local options = { cwd = cwd, stdout = collect, timeout = M.TIMEOUT_MS, env = { GIT_OPTIONAL_LOCKS = "0" } }
  started, process = pcall(vim.system, command, options, function(result)
    on_exit({
      text = table.concat(chunks),
      code = result.code,
      cut = bytes > max_bytes,
      complaint = result.stderr or "",
    })
  end)
  return started and process or nil
end

---@param command string[]
---@param cwd string
---@param max_bytes integer
---@return pivi.Output
function M.run(command, cwd, max_bytes)
  local output = { text = "", code = 127, cut = false, complaint = command[1] .. " cannot be started" }
  local process = M.start(command, cwd, max_bytes, function(ended)
    output = ended
  end)
  if process then
    output.code = 124
    process:wait()
  end
  return output
end

return M
