-- Lets a session whose folder is gone go on in another. Pi takes the folder from the file's header, so that is a copy.
local attention = require("pivi.ui.attention")
local choose = require("pivi.base.choose")
local delivered = require("pivi.session.draft.delivered")
local drafts = require("pivi.session.draft.store")
local files = require("pivi.session.stored.file")
local import = require("pivi.session.stored.import")
local lifecycle = require("pivi.session.lifecycle")
local moves = require("pivi.workspace.moves")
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
---@param roots string[]
---@param otherwise string what a cancel leaves undone
---@param go_on fun(root: string)
function M.ask(gone, roots, otherwise, go_on)
  local items = vim.tbl_map(function(root)
    return "Go on in " .. text.one_line(root, 1000)
  end, roots)
  local question = ("The session's folder %s is gone."):format(text.one_line(gone))
  choose(vim.list_extend(items, { "Cancel" }), { prompt = question }, function(_, choice)
    if not roots[choice] then
      return notify.info("cancelled; " .. otherwise)
    end
    go_on(roots[choice])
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

---Under 'autochdir' the editor's folder is that of a file, somewhere below the project's.
---@param gone string
---@param cwd string
---@return string? # where the gone folder is, if one above `cwd` is what a part of its path was renamed to
local function renamed_to(gone, cwd)
  local kept = vim.iter(vim.fs.parents(gone)):find(vim.uv.fs_stat)
  local old = kept and vim.fs.relpath(kept, gone)
  local new = kept and vim.fs.relpath(kept, cwd)
  local guess = old and new and new ~= "." and vim.fs.joinpath(kept, new:match("^[^/]+")) .. old:gsub("^[^/]+", "")
  return guess and guess ~= cwd and vim.fn.isdirectory(guess) == 1 and guess or nil
end

---@param homeless pivi.Homeless
---@param root string
---@return (fun())? go_on
---@return string? problem
local function plan_for(homeless, root)
  if homeless.session then
    return plan_for_live(homeless, homeless.session, root)
  end
  return plan_for_stored(homeless, root)
end

---@param homeless pivi.Homeless
---@return nil
function M.offer(homeless)
  -- Unlike getcwd(), this follows a renaming also after :lcd.
  local cwd = vim.uv.cwd()
  local roots = {}
  local plans = {}
  local problem = "so is the editor's; :cd to where the project is now" ---@type string?
  local guess = cwd and vim.o.autochdir and renamed_to(homeless.folder, cwd)
  for _, root in ipairs(guess and { guess, cwd } or { cwd }) do
    plans[root], problem = plan_for(homeless, root)
    roots[#roots + 1] = plans[root] and root
  end
  if not roots[1] then
    return notify.error(("the session's folder %s is gone, and %s"):format(text.one_line(homeless.folder), problem))
  end
  scheduler.outside(function()
    M.ask(homeless.folder, roots, "the session stays as it was", function(root)
      moves.follow_folder(homeless.folder, root)
      plans[root]()
    end)
  end)
end

return M
