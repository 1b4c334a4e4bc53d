-- pivi's Lua interface. Everything else under lua/pivi is private.
local M = {}

-- Written by `just options`.
---@class pivi.Options
---@field command? string|string[]
---@field arguments? string[]
---@field review? boolean
---@field ask_before? ("bash"|"nvim_lua")[]
---@field previews? boolean
---@field start_insert? boolean
---@field bridge_timeout? number
---@field lsp_timeout? number

---Sets options. pivi works without it.
---@param options? pivi.Options
function M.setup(options)
  local problems = require("pivi.base.config").set(options == nil and {} or options)
  if problems[1] then
    require("pivi.base.notify").error("setup(): " .. table.concat(problems, "\n"))
  end
end

---The active session's state, from a cache: asking starts nothing and sends Pi nothing.
---@return pivi.Status
function M.status()
  local registry = package.loaded["pivi.session.registry"]
  return require("pivi.session.status").of(registry and registry.active())
end

---Plain data that names the active session, or nil while there is none.
---@return pivi.Descriptor?
function M.descriptor()
  return require("pivi.session.descriptor").of(require("pivi.session.registry").active())
end

---Reopens the session that a descriptor names, and shows it.
---@param descriptor? pivi.Descriptor
---@return boolean found
function M.restore(descriptor)
  return require("pivi.app").restore(descriptor)
end

---Every error in one of pivi's own handlers, for every child there has been.
---@return pivi.Failure[]
function M.failures()
  return require("pivi.base.failures").list()
end

return M
