local notify_harness = require("e2e_harness.notify_harness")

---Runs a chunk for the harness, and announces its end ahead of any prompt that it leaves.
---@param id integer
---@param source string
---@param wants_result boolean
---@param args any[]
---@return any
return function(id, source, wants_result, args)
  local chunk, result = loadstring(source, "=Lua")
  local ok = false
  if chunk then
    ok, result = pcall(chunk, unpack(args))
  end
  notify_harness("finished", id)
  if not ok then
    error(type(result) == "string" and result or vim.inspect(result), 0)
  end
  if wants_result then
    return result
  end
end
