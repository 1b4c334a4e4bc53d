-- Where a Pi is found to have no model or no login. A layer above offers the login.
local explain = require("pivi.pi.explain")

local M = {}

---@type fun(session?: pivi.Session)
local offer = function(_) end

---@param offerer fun(session?: pivi.Session)
function M.set_offerer(offerer)
  offer = offerer
end

---@param problem string as `explain` words it
---@param session? pivi.Session whose Pi has it; none for that of an inline edit
function M.offer_if_missing(problem, session)
  if problem == explain.NO_MODEL or problem == explain.NO_LOGIN then
    offer(session)
  end
end

return M
