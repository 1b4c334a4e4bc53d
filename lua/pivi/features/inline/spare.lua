-- The one Pi that is started ahead of the next inline edit.
-- No Pi serves two edits, since `new_session` keeps extensions' modules, and so their variables.
-- A spare still gets one as it is taken: that reads the login, settings, skills and context files again.
local agents = require("pivi.pi.agents")
local events = require("pivi.session.events")
local launch = require("pivi.pi.launch")
local models = require("pivi.pi.models")

local M = {}

M.IDLE_MS = 5 * 60 * 1000

---@class pivi.InlineListener
---@field on_record fun(record: table)
---@field on_exit fun(exit: pivi.Exit)

---@class pivi.Spare
---@field origin pivi.InlineOrigin
---@field child pivi.Child
---@field listener pivi.InlineListener
---@field timer uv.uv_timer_t
---@field model? string that it started with

---@type pivi.Spare?
local kept

---@param state pivi.Response to `get_state`
---@return string?
local function model_in(state)
  return models.name(vim.tbl_get(state, "data", "model"))
end

---@return pivi.Spare?
local function release()
  local spare = kept
  kept = nil
  if spare then
    spare.timer:close()
  end
  return spare
end

function M.discard()
  local spare = release()
  if spare then
    spare.child:stop()
  end
end

---@param origin pivi.InlineOrigin
---@return pivi.Spare?
local function start(origin)
  local spare = { origin = origin }
  local function give_up(_)
    if kept == spare then
      M.discard()
    end
  end
  spare.listener = {
    on_exit = give_up,
    on_record = function(record)
      if record.type == "extension_ui_request" then
        spare.child:send({ type = "extension_ui_response", id = record.id, cancelled = true })
      elseif record.type == "agent_start" then
        -- An extension's own run, which nobody would see.
        give_up()
      end
    end,
  }
  local child = launch.start(agents.inline, origin.target, {
    cwd = origin.cwd,
    env = { PIVI_SPARE = "1" },
    label = "inline edit",
    on_record = function(record)
      spare.listener.on_record(record)
    end,
    on_exit = function(exit)
      spare.listener.on_exit(exit)
    end,
  })
  if not child then
    return nil
  end
  spare.child = child
  spare.timer = assert(vim.uv.new_timer())
  spare.timer:start(M.IDLE_MS, 0, vim.schedule_wrap(give_up))
  child:request({ type = "get_state" }, function(state)
    spare.model = model_in(state)
  end)
  return spare
end

---Starts one, unless there is one. If it fails, the next edit's own Pi will say why.
---@param origin pivi.InlineOrigin
function M.prepare(origin)
  kept = kept or start(origin)
end

---@param origin pivi.InlineOrigin
---@param listener pivi.InlineListener hears of the child once it is found fit
---@param on_checked fun(fit: boolean) called later, also if the child has been stopped
---@return pivi.Child? # the caller's to stop
function M.take(origin, listener, on_checked)
  if not (kept and vim.deep_equal(kept.origin, origin)) then
    M.discard()
    return nil
  end
  local spare = assert(release())
  spare.child:request({ type = "new_session" }, function(renewal)
    if not renewal.success or renewal.data.cancelled then
      return on_checked(false)
    end
    -- For a model that is gone, `new_session` silently takes another, where a start would fail.
    spare.child:request({ type = "get_state" }, function(state)
      local fit = state.success and model_in(state) == spare.model
      spare.listener = fit and listener or spare.listener
      on_checked(fit)
    end)
  end)
  return spare.child
end

-- Whoever restarts Pi expects all that it loads to be read anew.
events.on("detached", M.discard)

return M
