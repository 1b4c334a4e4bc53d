-- What the Pi of an inline edit is started from: the active session's model and folder, and what Pi reads only once.
local config = require("pivi.base.config")
local locate = require("pivi.session.stored.locate")
local models = require("pivi.pi.models")
local paths = require("pivi.base.paths")
local registry = require("pivi.session.registry")

local M = {}

local MAX_SETTINGS_BYTES = 4 * 1024 * 1024
local EXTENSION_DEPTH = 3

---Where two are equal, a Pi from the older one is, after `new_session`, like one from the newer.
---@class pivi.InlineOrigin
---@field cwd string
---@field target pivi.Target
---@field given table what Pi gets from the editor
---@field versions table<string, table> by path, of the files that `new_session` does not read again

---@param cwd string
---@return string[] # the user's, and the project's
local function pi_folders(cwd)
  return { locate.agent_folder(cwd), cwd .. "/.pi" }
end

---@param cwd string
---@return string[]
local function read_once(cwd)
  local agent = locate.agent_folder(cwd)
  -- Of the settings, those are the proxy and the default for trust.
  local files = { vim.fn.exepath(config.command()[1]), agent .. "/settings.json", agent .. "/trust.json" }
  local function is_own_code(name)
    return not ("/" .. name):find("/%.") and vim.fs.basename(name) ~= "node_modules"
  end
  for _, folder in ipairs(pi_folders(cwd)) do
    for name in vim.fs.dir(folder .. "/extensions", { depth = EXTENSION_DEPTH, follow = true, skip = is_own_code }) do
      files[#files + 1] = name:find("%.[cm]?[jt]sx?$") and folder .. "/extensions/" .. name or nil
    end
  end
  return files
end

---@return pivi.InlineOrigin
function M.now()
  local session = registry.live()[1]
  local known = session and session.info or {}
  local cwd = registry.root()
  local versions = { [cwd] = { (vim.uv.fs_stat(cwd) or {}).ino } }
  for _, path in ipairs(read_once(cwd)) do
    local stat = vim.uv.fs_stat(path)
    versions[path] = stat and { stat.ino, stat.size, stat.ctime }
  end
  return {
    cwd = cwd,
    target = { model = models.name(known.model), thinking = known.thinking },
    given = { config.command(), config.arguments(), config.problems(), vim.uv.os_environ() },
    versions = versions,
  }
end

---Pi installs missing packages as it starts, and takes no lock for that.
---@param origin pivi.InlineOrigin
---@return boolean
function M.may_install(origin)
  local function names_packages(folder)
    return (paths.read(folder .. "/settings.json", MAX_SETTINGS_BYTES) or ""):find('"packages"%s*:%s*%[%s*[^%s%]]')
  end
  local function is_source(word)
    return word:find("^npm:") or word:find("^git[:@]") or word:find("://", 1, true)
  end
  return vim.iter(pi_folders(origin.cwd)):any(names_packages)
    or vim.iter({ config.command(), config.arguments() }):flatten():any(is_source)
end

return M
