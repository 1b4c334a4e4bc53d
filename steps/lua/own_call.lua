-- Readies one of the user's own functions, as the module `pivi-e2e.step`, for the harness to call next.

---@type string, string, string, integer, any[]
local loader, path, source, index, arguments = ...

---@type e2e.OwnStep
local step = assert(loadstring(loader, "=steps"))(path, source)[index]

---A check that only asserts returns no value at all, which is not the same as nil.
---@param ... any
local function judge(...)
  local passed, reason = ...
  if step.kind == "check" and select("#", ...) > 0 and not passed then
    error(("%s:%d: %s"):format(path, step.line, reason or ("the check returned " .. tostring(passed))), 0)
  end
end

package.loaded["pivi-e2e.step"] = function()
  judge(step.run(unpack(arguments)))
end
