-- The live sessions, and which of them commands go to.
local agents = require("pivi.pi.agents")
local claim = require("pivi.session.claim")
local drafts = require("pivi.session.draft.recover")
local files = require("pivi.session.stored.file")
local highlights = require("pivi.ui.highlights")
local launch = require("pivi.pi.launch")
local lifecycle = require("pivi.session.lifecycle")
local locate = require("pivi.session.stored.locate")
local notify = require("pivi.base.notify")
local other_writers = require("pivi.session.other_writers")
local panel = require("pivi.ui.panel")
local recall = require("pivi.session.draft.recall")
local sessions = require("pivi.session")
local transport = require("pivi.pi.transport")

local M = {}

-- Nothing runs while the editor is locked, and it must still be able to quit.
local LEAVE_MS = 5000

-- At these moments the user may be back from another Pi.
local RETURNS = vim.split("FocusGained VimResume ShellCmdPost TermLeave TermClose BufEnter CursorHold CursorHoldI", " ")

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

---@param session pivi.Session
local function promote(session)
  if list[1] ~= session then
    remove(session)
    table.insert(list, 1, session)
    session:changed()
  end
end

---Ends every Pi, and lets a rewind that this cuts off put its files back.
local function leave()
  local function no_move()
    return not vim.iter(list):any(function(session)
      return session.moving
    end)
  end
  transport.stop_all()
  if not no_move() then
    vim.wait(LEAVE_MS, no_move, 2)
    -- A restart that was under way has had its turn too.
    transport.stop_all()
  end
end

---Sets up what any use of pivi needs.
function M.watch_editor()
  if count > 0 or help then
    return
  end
  local group = vim.api.nvim_create_augroup("pivi", {})
  highlights.define()
  panel.watch(group)
  require("pivi.workspace.disk").watch(group)
  vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = highlights.define })
  vim.api.nvim_create_autocmd("VimLeavePre", { group = group, callback = require("pivi.pi.bridge").close })
  vim.api.nvim_create_autocmd("VimLeavePre", { group = group, nested = true, callback = leave })
  vim.api.nvim_create_autocmd(RETURNS, {
    group = group,
    callback = function()
      vim.tbl_map(other_writers.glance, list)
    end,
  })
  vim.api.nvim_create_autocmd("BufEnter", {
    group = group,
    callback = function(event)
      local session = M.of_buffer(event.buf)
      if session and session ~= help then
        promote(session)
      end
    end,
  })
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
    return session.phase ~= "stopped"
  end, list)
end

---@param buf integer
---@return pivi.Session?
function M.of_buffer(buf)
  return vim.iter(vim.list_extend({ help }, list)):find(function(session)
    return session.transcript.buf == buf or session.prompt.buf == buf
  end)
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
  M.watch_editor()
  help = sessions.new(0, vim.fn.getcwd(), agents.help)
  return help
end

---Frees a stopped session. Its draft goes to `successor`'s prompt, or to recall if that has a draft of its own.
---@param session pivi.Session
---@param successor pivi.Session
local function discard(session, successor)
  remove(session)
  panel.hand_over(session, successor)
  drafts.end_loan(session)
  local draft = recall.unsent(session.prompt)
  if draft:find("%S") and successor.prompt:text() == "" and successor:is_empty() then
    successor.prompt:give_back({ draft })
  elseif draft:find("%S") then
    recall.add(draft)
    notify.info("the stopped session's draft is kept: <Up> in the prompt")
  end
  successor.autosave:save()
  session:discard()
end

---Makes a session the active one, in place of any that were stopped.
---@param session pivi.Session
function M.activate(session)
  for _, other in ipairs(M.all()) do
    if other.phase == "stopped" and other ~= session then
      discard(other, session)
    end
  end
  promote(session)
end

---A new active session, with no child yet.
---@param cwd? string
---@param number? integer
---@return pivi.Session
function M.add(cwd, number)
  M.watch_editor()
  count = math.max(count + (number and 0 or 1), number or 0)
  local session = sessions.new(number or count, cwd or vim.fn.getcwd(), agents.work)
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
    return session.state.id == id
  end)
end

---Opens a stored session, or goes to it if it is live.
---@param path string
---@return pivi.Session?
function M.resume(path)
  local header, problem = files.header(path)
  if not header then
    return notify.error(("%s %s"):format(vim.fs.basename(path), problem))
  elseif header.cwd and vim.fn.isdirectory(header.cwd) == 0 then
    -- Pi refuses to start there, but only after it may have rewritten the file.
    return notify.error(("the session's folder %s is gone"):format(header.cwd))
  end
  local real = vim.uv.fs_realpath(path)
  local session = vim.iter(M.live()):find(function(other)
    return other.state.id == header.id and vim.uv.fs_realpath(other.state.file or "") == real
  end)
  if session then
    M.activate(session)
    return M.ensure()
  end
  local refusal = claim.refusal(path)
  if refusal then
    return notify.error(refusal .. "; :Pi new starts another")
  end
  return M.start({ file = path }, header.cwd)
end

---The editor's first session is the one that `vim.g.pivi_arguments` asks for.
---@return pivi.Session?
local function start_first()
  local wanted, id = launch.requested_session()
  local cwd, path, problem = vim.fn.getcwd(), nil, nil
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
    other_writers.glance(session)
    return (session.phase ~= "exited" or lifecycle.restart(session)) and session or nil
  end
  if count == 0 then
    return start_first()
  end
  return M.start({})
end

return M
