-- The harness's hooks for pivi. Each runs whether or not pivi is loaded.

local hooks = {}

---@return boolean
function hooks.busy()
  return package.loaded["pivi.base.scheduler"] ~= nil and require("pivi.base.scheduler").busy()
end

---@return string[]
function hooks.failures()
  if not package.loaded.pivi then
    return {}
  end
  return vim.tbl_map(function(failure)
    return ("%s of %s: %s"):format(failure.handler, failure.child, failure.error)
  end, require("pivi").failures())
end

---Starts a Pi whose response handler throws. Returns false if pivi is not installed.
---@return boolean
function hooks.break_handler()
  if #vim.api.nvim_get_runtime_file("lua/pivi/init.lua", false) == 0 then
    return false
  end
  require("pivi")
  local child = require("pivi.pi.transport").spawn({
    command = { "pi", "--mode", "rpc", "--no-session" },
    cwd = vim.fn.getcwd(),
    label = "injected",
    on_record = function() end,
    on_exit = function() end,
  })
  assert(child, "cannot start Pi"):request({ type = "get_state" }, function()
    error("a response handler threw on purpose")
  end)
  return true
end

return hooks
