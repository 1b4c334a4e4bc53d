-- Asks Pi for what no event reports, so that everything else can read it from a cache.
local claim = require("pivi.session.claim")
local paths = require("pivi.base.paths")

local M = {}

---@param session pivi.Session
function M.refresh_usage(session)
  session:request({ type = "get_session_stats" }, function(stats)
    session.state.stats = stats
  end)
end

---@param session pivi.Session
---@param callback? fun()
function M.refresh(session, callback)
  M.refresh_usage(session)
  session:request({ type = "get_state" }, function(data)
    local state = session.state
    state.id, state.name = data.sessionId, data.sessionName
    -- In a session folder that was given as a relative path, a new session's file is relative too.
    state.file = data.sessionFile and paths.resolve(data.sessionFile, session.workspace.root)
    state.model, state.thinking = data.model, data.thinkingLevel
    -- An extension can switch to any session.
    local refusal = claim.hold(session, state.file)
    if refusal then
      require("pivi.session.lifecycle").refuse(session, refusal)
    elseif callback then
      callback()
    end
  end)
end

---@param session pivi.Session
---@param callback? fun()
function M.refresh_models(session, callback)
  session:request({ type = "get_available_models" }, function(data)
    session.state.models = vim.tbl_map(function(model)
      return { provider = model.provider, id = model.id }
    end, data.models)
    if callback then
      callback()
    end
  end)
end

---@param session pivi.Session
function M.refresh_commands(session)
  session:request({ type = "get_commands" }, function(data)
    session.state.commands = data.commands
    require("pivi.ui.prompt.slash_menu").offer(session)
  end)
end

return M
