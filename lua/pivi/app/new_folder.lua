-- Lets a session whose folder is gone go on in another. Pi takes the folder from the file's header, so that is a copy.
local attention = require("pivi.ui.attention")
local delivered = require("pivi.session.draft.delivered")
local drafts = require("pivi.session.draft.store")
local files = require("pivi.session.stored.file")
local import = require("pivi.session.stored.import")
local lifecycle = require("pivi.session.lifecycle")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local paths = require("pivi.base.paths")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")

local M = {}

---@param session? pivi.Session
local function show(session)
  if session then
    panel.show(session)
    attention.sent_to(session)
  end
end

---@param source string
---@param root string
---@param rehome boolean the copy is to work in `root`
---@param unsent? fun(pause: fun()): string[] for its draft
function M.open_copy(source, root, rehome, unsent)
  tasks.start({ label = "editor" }, "import a session", function(task)
    local path, problem = import.copy(source, root, rehome, task.pause)
    if not path then
      return notify.error(("%s %s"):format(vim.fs.basename(source), problem))
    end
    local texts = unsent and unsent(task.pause) or {}
    scheduler.outside(function()
      local session = registry.resume(path)
      if session then
        session.draft:give_back(texts)
      end
      show(session)
    end)
  end)
end

---@param gone string
---@param root string
---@param otherwise string what a cancel leaves undone
---@param go_on fun()
function M.ask(gone, root, otherwise, go_on)
  local question = ("The session's folder %s is gone."):format(text.one_line(gone))
  vim.ui.select({ "Go on in " .. text.one_line(root, 1000), "Cancel" }, { prompt = question }, function(_, choice)
    if choice ~= 1 then
      return notify.info("cancelled; " .. otherwise)
    end
    go_on()
  end)
end

---Drafts are kept by folder, so no prompt would get these again.
---@param folder string
---@param id string
---@param pause fun()
---@return string[]
local function left_unsent(folder, id, pause)
  local texts = {}
  for found in vim.iter(drafts.read_all("unsent", folder, notify.warn)):rev() do
    if found.saved.session == id then
      vim.list_extend(texts, delivered.missing(found.saved, pause))
      texts[#texts + 1] = found.saved.text:find("%S") and found.saved.text or nil
    end
  end
  return texts
end

---@param file pivi.SessionFile it is closed
---@return boolean
local function has_entries(file)
  local last
  repeat
    last = file:previous_entry()
  until last ~= false
  file:close()
  return not last or last.type ~= "session"
end

---@param homeless pivi.Homeless
---@param root string
---@return (fun())? go_on
---@return string? problem
local function plan_for_stored(homeless, root)
  local file = files.open(homeless.file)
  if not (file and has_entries(file)) then
    return nil, "it has nothing to go on from"
  end
  return function()
    M.open_copy(file.path, root, true, function(pause)
      return left_unsent(homeless.folder, file.header.id, pause)
    end)
  end
end

---@param homeless pivi.Homeless
---@param session pivi.Session
---@param root string
---@return (fun())? go_on
---@return string? problem
local function plan_for_live(homeless, session, root)
  ---@return string? # a file that was kept in the project has moved with it
  local function stored_file()
    local file = homeless.file
    file = file and paths.resolve(paths.shorten(file, homeless.folder), root)
    return file and files.header(file) and file or nil
  end
  local target, problem = lifecycle.target_of(session)
  if not (target or stored_file()) then
    return nil, problem
  end
  return function()
    if session.discarded then
      return notify.info("that session has ended meanwhile")
    end
    -- Its Pi may write the file once more as it ends. The new session takes over the windows and the draft.
    lifecycle.stop(session, function()
      local file = stored_file()
      if file then
        M.open_copy(file, root, true)
      else
        show(registry.start(target or {}, root))
      end
    end)
  end
end

---@param homeless pivi.Homeless
---@return nil
function M.offer(homeless)
  -- Unlike getcwd(), this follows a renaming also after :lcd.
  local root = vim.uv.cwd()
  local go_on, problem
  if root and homeless.session then
    go_on, problem = plan_for_live(homeless, homeless.session, root)
  elseif root then
    go_on, problem = plan_for_stored(homeless, root)
  else
    problem = "so is the editor's; :cd to where the project is now"
  end
  if not (root and go_on) then
    return notify.error(("the session's folder %s is gone, and %s"):format(text.one_line(homeless.folder), problem))
  end
  scheduler.outside(function()
    M.ask(homeless.folder, root, "the session stays as it was", go_on)
  end)
end

return M
