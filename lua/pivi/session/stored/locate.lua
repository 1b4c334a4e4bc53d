-- Finds stored sessions where Pi keeps them.
local arguments = require("pivi.pi.arguments")
local config = require("pivi.base.config")
local files = require("pivi.session.stored.file")
local json = require("pivi.base.json")
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

local MAX_SETTINGS_BYTES = 4 * 1024 * 1024

---@param flag string
---@param variable string
---@return string?
local function given(flag, variable)
  local value = arguments.value(vim.list_extend(config.command(), config.arguments()), { flag }) or vim.env[variable]
  return type(value) == "string" and value ~= "" and value or nil
end

---@param folder string
---@return string?
local function session_dir_setting(folder)
  local content = paths.read(folder .. "/settings.json", MAX_SETTINGS_BYTES) or ""
  local settings = json.decode(text.without_bom(content))
  return type(settings) == "table" and type(settings.sessionDir) == "string" and settings.sessionDir or nil
end

---@param cwd string
---@return string # where Pi keeps the user's own files
function M.agent_folder(cwd)
  return paths.resolve(given("--agent-dir", "PI_CODING_AGENT_DIR") or "~/.pi/agent", cwd)
end

---@param cwd string
---@return string folder
---@return boolean flat whether it holds the sessions of every project
function M.folder(cwd)
  local agent = M.agent_folder(cwd)
  local flat = given("--session-dir", "PI_CODING_AGENT_SESSION_DIR")
    or session_dir_setting(cwd .. "/.pi")
    or session_dir_setting(agent)
  if flat then
    return paths.resolve(flat, cwd), true
  end
  return ("%s/sessions/--%s--"):format(agent, (cwd:gsub("^/", ""):gsub("[/\\:]", "-"))), false
end

---@param folder string
---@return string[]
local function names_in(folder)
  local names = {}
  local scan = vim.uv.fs_scandir(folder)
  while scan do
    local name = vim.uv.fs_scandir_next(scan)
    names[#names + 1] = name
    scan = name and scan
  end
  return names
end

---@param folder string
---@return {path: string, modified: number}[] # newest first
function M.files(folder)
  local list = {}
  for _, name in ipairs(names_in(folder)) do
    local stat = vim.endswith(name, ".jsonl") and vim.uv.fs_stat(folder .. "/" .. name)
    if stat then
      list[#list + 1] = { path = folder .. "/" .. name, modified = stat.mtime.sec + stat.mtime.nsec / 1e9 }
    end
  end
  table.sort(list, function(a, b)
    return a.modified > b.modified or (a.modified == b.modified and a.path > b.path)
  end)
  return list
end

---@param header pivi.SessionHeader
---@param cwd string
---@return boolean
function M.belongs(header, cwd)
  return not header.cwd or (vim.uv.fs_realpath(header.cwd) or header.cwd) == cwd
end

---@param cwd string
---@param most integer
---@return {path: string, id: string}[] # this project's sessions, the one that changed last first
function M.recent(cwd, most)
  local folder, flat = M.folder(cwd)
  local list = {}
  for _, file in ipairs(M.files(folder)) do
    local header = #list < most and files.header(file.path)
    if header and (not flat or M.belongs(header, cwd)) then
      list[#list + 1] = { path = file.path, id = header.id }
    end
  end
  return list
end

---@param path string of a session whose folder is gone
---@param cwd string
---@return string? # the file in which it has gone on in this project, unless it has grown since
function M.copy_of(path, cwd)
  local real = paths.real(path)
  local changed = (vim.uv.fs_stat(path) or { mtime = { sec = 0 } }).mtime.sec
  for _, file in ipairs(M.files((M.folder(cwd)))) do
    local header = file.modified >= changed and files.header(file.path)
    if header and header.parent == real and header.cwd and vim.uv.fs_realpath(header.cwd) == cwd then
      return file.path
    end
  end
end

---Looks at headers, since a file can have any name. This project's sessions come first, then every other's.
---@param id string
---@param cwd string
---@param also? string another folder to look in
---@return string? path of the session with this id
---@return string[] near those whose id starts with it
function M.by_id(id, cwd, also)
  local own, flat = M.folder(cwd)
  local folders = { own, also }
  local near = {}
  local searched = {}
  for _, name in ipairs(flat and {} or names_in(vim.fs.dirname(own))) do
    folders[#folders + 1] = vim.fs.dirname(own) .. "/" .. name
  end
  for _, folder in ipairs(folders) do
    for _, file in ipairs(searched[folder] and {} or M.files(folder)) do
      local header = files.header(file.path)
      if header and header.id == id then
        return file.path, {}
      end
      near[#near + 1] = header and vim.startswith(header.id:lower(), id:lower()) and file.path or nil
    end
    searched[folder] = true
  end
  return nil, near
end

---@param wanted string a file, an id or the start of one; "" for this folder's latest
---@param cwd string
---@return string? path
---@return string? problem
function M.find(wanted, cwd)
  if wanted == "" then
    return (M.recent(cwd, 1)[1] or {}).path, "this folder has no stored session"
  end
  for _, folder in ipairs({ cwd, (M.folder(cwd)) }) do
    local path = paths.resolve(wanted, folder)
    if (vim.uv.fs_stat(path) or {}).type == "file" then
      return path
    end
  end
  if wanted:find("/", 1, true) or vim.endswith(wanted, ".jsonl") then
    return paths.resolve(wanted, cwd)
  end
  local exact, near = M.by_id(wanted, cwd)
  if #near > 1 then
    return nil, ("%d sessions have an id that starts with %s"):format(#near, wanted)
  end
  return exact or near[1], "no stored session has the id " .. wanted
end

return M
