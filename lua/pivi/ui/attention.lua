-- Tells from the user's keys whether the next one is meant for a session's question.
local scheduler = require("pivi.base.scheduler")
local views = require("pivi.ui.views")

local M = {}

-- Long enough to see a question that nobody asked for, and to hold back the next key.
M.NOTICE_MS = 500
-- Long enough for a key that was struck twice.
M.BOUNCE_MS = 250

local namespace = vim.api.nvim_create_namespace("")
local MOUSE_MOVE = vim.keycode("<MouseMove>")

---@type table<fun(pasted?: boolean), true>
local listeners = {}
---@type fun()?
local stop_hearing

---@param pasted? boolean
local function heard(pasted)
  for listener in pairs(listeners) do
    listener(pasted)
  end
end

---@return fun() stop
local function hear_input()
  vim.on_key(function(_, typed)
    -- The text of a typed <Cmd> is reported late, with the next key, even if that one was not typed.
    if typed ~= "" and typed ~= MOUSE_MOVE and not typed:find("Pi[^\r]*\r$") then
      heard()
    end
  end, namespace)
  -- A paste is no key, and raises no event of its own.
  local paste = vim.paste
  local function overhear(...)
    heard(true)
    return paste(...)
  end
  vim.paste = overhear
  return function()
    vim.on_key(nil, namespace)
    vim.paste = vim.paste == overhear and paste or vim.paste
  end
end

---@param listener fun(pasted?: boolean) called before each typed key or paste takes effect
---@return fun() stop
function M.listen(listener)
  listeners[listener] = true
  stop_hearing = stop_hearing or hear_input()
  return function()
    listeners[listener] = nil
    if stop_hearing and not next(listeners) then
      stop_hearing()
      stop_hearing = nil
    end
  end
end

---The session that the user last sent something to, until the next key.
---@type {session: pivi.Session, stop: fun()}?
local awaited

local function forget()
  if awaited then
    awaited.stop()
    awaited = nil
  end
end

---@param session pivi.Session to which the user has just sent something
function M.sent_to(session)
  forget()
  awaited = { session = session, stop = M.listen(forget) }
end

---@param session pivi.Session
---@return boolean # whether the user has pressed no key since sending to it
function M.awaits(session)
  return awaited ~= nil and awaited.session == session
end

---@return boolean # false amid a command, a selection, a completion, a macro, or typing in a file or a float
local function between_commands()
  local mode = vim.api.nvim_get_mode().mode
  return (mode == "n" or mode == "nt" or mode == "i" and vim.b.pivi_part == "prompt")
    and vim.fn.state("moa") == ""
    and vim.fn.reg_recording() == ""
    and (vim.fn.win_gettype() ~= "popup" or vim.b.pivi_wait == true)
end

---@param session pivi.Session
---@return boolean # whether the user is in its panel, with an empty draft
function M.rests_with(session)
  return vim.list_contains(views.buffers(session), vim.api.nvim_get_current_buf())
    and not session.draft:text():find("%S")
    and between_commands()
end

---@param session pivi.Session
---@return boolean # whether a question of its may open by itself
function M.welcomes(session)
  return M.rests_with(session) or M.awaits(session) and between_commands()
end

---Calls `action` once no key has come for so long, and none is waiting to be read.
---@param milliseconds integer
---@param action fun()
---@return fun() cancel
function M.after_pause(milliseconds, action)
  local timer = assert(vim.uv.new_timer())
  local arrived
  local job, stop_listening
  local function begin()
    job:cancel()
    arrived = arrived or scheduler.expect()
    vim.uv.update_time()
    timer:start(milliseconds, 0, function()
      job:request()
      arrived = arrived and arrived()
    end)
  end
  local function cancel()
    if not timer:is_closing() then
      timer:close()
      job:cancel()
      stop_listening()
      arrived = arrived and arrived()
    end
  end
  job = scheduler.job("dialogs", "wait for a pause", function()
    if vim.fn.getchar(1) ~= 0 then
      begin()
    else
      cancel()
      action()
    end
  end)
  stop_listening = M.listen(begin)
  begin()
  return cancel
end

return M
