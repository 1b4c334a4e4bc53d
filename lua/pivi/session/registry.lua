-- The live sessions, and which of them commands go to.
local agents = require("pivi.pi.agents")
local claim = require("pivi.session.claim")
local events = require("pivi.session.events")
local files = require("pivi.session.stored.file")
local launch = require("pivi.pi.launch")
local lifecycle = require("pivi.session.lifecycle")
local locate = require("pivi.session.stored.locate")
local notify = require("pivi.base.notify")
local recall = require("pivi.session.draft.recall")
local recover = require("pivi.session.draft.recover")
local sessions = require("pivi.session")

local M = {}

---The one used last comes first. A stopped session stays while it is the first, so that it can still be read.
---@type pivi.Session[]
local list = {}

---The help agent. It is not in the list, so it is never the active session.
---@type pivi.Session?
local help

local count = 0

---@param session pivi.Session
local function remove(session)
  list = vim.tbl_filter(function(other)
    return other ~= session
  end, list)
end

---Makes a session the active one, and leaves the stopped ones.
---@param session pivi.Session
function M.promote(session)
  if session ~= help and list[1] ~= session then
    remove(session)
    table.insert(list, 1, session)
    session:changed()
  end
end

---@return pivi.Session?
function M.active()
  return list[1]
end

---@return pivi.Session[]
function M.all()
  return vim.list_slice(list)
end

---@return pivi.Session[]
function M.live()
  return vim.tbl_filter(function(session)
    return not session:is("stopped")
  end, list)
end

---@return pivi.Session[] # the live ones, by their numbers
function M.in_order()
  local live = M.live()
  table.sort(live, function(a, b)
    return a.number < b.number
  end)
  return live
end

---@return pivi.Session[] # all of them, and the help agent
function M.with_help()
  return vim.list_extend(M.all(), { help })
end

---@param workspace pivi.Workspace
---@return pivi.Session?
function M.of_workspace(workspace)
  return vim.iter(list):find(function(session)
    return session.workspace == workspace
  end)
end

---@return string # the folder of the session that commands go to, or else the editor's
function M.root()
  local session = M.live()[1]
  return session and session.workspace.root or vim.fn.getcwd()
end

---@return string # whose sessions are listed, and where a new one works. 'autochdir' moves with no thought of projects.
function M.folder()
  return vim.o.autochdir and M.root() or vim.fn.getcwd()
end

---@return pivi.Session?
function M.help()
  return help
end

---@return pivi.Session? # the help agent, while the cursor is in one of its windows
function M.help_at_cursor()
  return help and vim.b.pivi_role == help.agent.name and help or nil
end

---@return pivi.Session # the help agent, with no child yet
function M.add_help()
  help = sessions.new(0, M.folder(), agents.help)
  return help
end

---Frees a stopped session. Its draft goes to `successor`'s prompt, or to recall if that has a draft of its own.
---@param session pivi.Session
---@param successor pivi.Session
local function discard(session, successor)
  remove(session)
  events.emit("replaced", session, successor)
  recover.end_loan(session)
  local draft = session.draft:unsent()
  if draft:find("%S") and successor.draft:text() == "" and successor:is_empty() then
    successor.draft:give_back({ draft })
  elseif draft:find("%S") then
    recall.add(M.root(), draft)
    notify.info("the stopped session's draft is kept: <Up> in the prompt")
  end
  successor.draft.autosave:save()
  session:discard()
end

---Makes a session the active one, in place of any that were stopped.
---@param session pivi.Session
function M.activate(session)
  for _, other in ipairs(M.all()) do
    if other:is("stopped") and other ~= session then
      discard(other, session)
    end
  end
  M.promote(session)
end

---Ends a session. It can still be read if it was the last.
---@param session pivi.Session
function M.stop(session)
  lifecycle.stop(session)
  M.activate(M.live()[1] or session)
end

---A new active session, with no child yet.
---@param cwd? string
---@param number? integer
---@return pivi.Session
function M.add(cwd, number)
  count = math.max(count + (number and 0 or 1), number or 0)
  local session = sessions.new(number or count, cwd or M.folder(), agents.work)
  M.activate(session)
  return session
end

---@param target pivi.Target
---@param cwd? string
---@return pivi.Session
function M.start(target, cwd)
  local session = M.add(cwd)
  lifecycle.open(session, target)
  return session
end

---@param id string
---@return pivi.Session?
function M.with_id(id)
  return vim.iter(M.live()):find(function(session)
    return session.info.id == id
  end)
end

---Opens a stored session, or goes to it if it is live.
---@param path string
---@return pivi.Session?
function M.resume(path)
  local header, problem = files.header(path)
  if not header then
    return notify.error(("%s %s"):format(vim.fs.basename(path), problem))
  end
  local real = vim.uv.fs_realpath(path)
  local session = vim.iter(M.live()):find(function(other)
    return other.info.id == header.id and vim.uv.fs_realpath(other.info.file or "") == real
  end)
  local refusal = not session and claim.refusal(path)
  if refusal then
    return notify.error(refusal .. "; :Pi new starts another")
  elseif header.cwd and vim.fn.isdirectory(header.cwd) == 0 then
    -- Pi refuses to start there, but only after it may have rewritten the file.
    local copy = not session and locate.copy_of(path, M.folder())
    if copy then
      return M.resume(copy)
    end
    lifecycle.offer_new_folder({ folder = header.cwd, file = path, session = session })
    return nil
  elseif session then
    M.activate(session)
    return M.ensure()
  end
  return M.start({ file = path }, header.cwd)
end

---The editor's first session is the one that `vim.g.pivi_arguments` asks for.
---@return pivi.Session?
local function start_first()
  local wanted, id = launch.requested_session()
  local cwd = vim.fn.getcwd()
  local path
  local problem
  if wanted then
    path, problem = locate.find(wanted, cwd)
  elseif id then
    path = locate.by_id(id, cwd)
  end
  if path and wanted == "" and claim.refusal(path) then
    -- `--continue` in a user's config must not make each second editor useless.
    notify.brief("warning", "the last session is live in another Neovim, so this is a new one")
  elseif path then
    return M.resume(path)
  elseif wanted and wanted ~= "" then
    return notify.error(problem --[[@as string]])
  end
  return M.start({ id = id })
end

---The active session, with its Pi running or on the way.
---@return pivi.Session? # nil after a message that says why not
function M.ensure()
  local session = M.live()[1]
  if session then
    M.activate(session)
    session.other_writers:look_if_idle()
    return (not session:is("exited") or lifecycle.restart(session)) and session or nil
  end
  if count == 0 then
    return start_first()
  end
  return M.start({})
end

---Like `ensure`, for a command that has no use for a new session.
---@return pivi.Session? # nil after a message
function M.running()
  if not M.live()[1] then
    notify.info("no session is running")
    return nil
  end
  return M.ensure()
end

return M
