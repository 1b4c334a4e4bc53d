-- Asks the companion, which hosts the extensions' components. companion/host/host.ts has the requests.
local bridge = require("pivi.pi.bridge")
local scheduler = require("pivi.base.scheduler")

local M = {}

---@class pivi.Link
---@field hosted? boolean the child has sent a frame
---@field programs integer how many have a terminal; Pi may answer nothing until they end
---@field awaited table<fun(), true> ends the wait for each open request

---@return pivi.Link
local function new()
  return { programs = 0, awaited = {} }
end

---@param session pivi.Session
---@return pivi.Link
function M.of(session)
  return session:slot(new)
end

---@param session pivi.Session
function M.await_nothing(session)
  local link = M.of(session)
  for arrived in pairs(link.awaited) do
    arrived()
  end
  link.awaited = {}
end

---@param session pivi.Session
---@param name string
---@param args table
---@param on_answer? fun(result: any) with nil if nothing is hosted; not called once the child has gone
function M.ask(session, name, args, on_answer)
  local link = M.of(session)
  local child = session.child
  local arrived = scheduler.expect()
  link.awaited[arrived] = true
  local sent = bridge.ask(session.caller, name, args, function(result, problem)
    link.awaited[arrived] = nil
    scheduler
      .job(session.label, name, function()
        assert(not problem, problem)
        if on_answer and session.child == child then
          on_answer(result)
        end
      end)
      :request()
    arrived()
  end)
  if not sent or link.programs > 0 then
    M.await_nothing(session)
  end
end

return M
