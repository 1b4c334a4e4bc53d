-- Returns a function that counts what the editor holds. It knows the timers that are made from now on.
local timers, new_timer = setmetatable({}, { __mode = "k" }), vim.uv.new_timer
rawset(vim.uv, "new_timer", function()
  local timer = assert(new_timer())
  timers[timer] = true
  return timer
end)

-- Compiled traces count as Lua memory, and come as code gets hot.
jit.off()
jit.flush()

-- LuaJIT's table of strings doubles when it is full, garbage included, and halves when a quarter full. So its size
-- would depend on when the collector ran. This grows it to 131,072 slots, and keeps it far from both bounds.
collectgarbage()
local ballast = {}
for i = 1, 100000 do
  ballast[i] = "ballast " .. i
end
debug.getregistry().ballast = vim.list_slice(ballast, 1, 40000)

return function()
  -- A finalizer, or an entry of a weak table, frees its part one collection later.
  for _ = 1, 4 do
    collectgarbage()
  end
  local bytes = collectgarbage("count") * 1024
  return {
    ["bytes of Lua memory"] = bytes,
    descriptors = #vim.fn.readdir("/dev/fd"),
    buffers = #vim.api.nvim_list_bufs(),
    autocommands = #vim.api.nvim_get_autocmds({}),
    -- A timer is never collected while it is open.
    timers = vim.tbl_count(timers) + #vim.fn.timer_info(),
  }
end
