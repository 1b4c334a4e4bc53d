-- Plain data that names a session, for session managers to store.
local files = require("pivi.session.stored.file")
local lifecycle = require("pivi.session.lifecycle")
local locate = require("pivi.session.stored.locate")
local notify = require("pivi.base.notify")
local registry = require("pivi.session.registry")

local M = {}

local FORMAT = 1
local MAX_FIELD_BYTES = 64 * 1024

---@class pivi.Descriptor
---@field format integer
---@field id string
---@field folder string where Pi works
---@field file? string
---@field name? string
---@field empty? true nothing had been said, so Pi had written no file

---@param session? pivi.Session
---@return pivi.Descriptor?
function M.of(session)
  if not session or not session.info.id then
    return nil
  end
  local known = session.info
  local stored = known.file and vim.uv.fs_stat(known.file)
  local empty = not stored and not lifecycle.has_conversation(session) or nil
  return {
    format = FORMAT,
    id = known.id,
    folder = session.workspace.root,
    name = known.name,
    file = known.file,
    empty = empty,
  }
end

---@param value any
---@return string?
local function word(value)
  return type(value) == "string" and value ~= "" and not value:find("%z") and value or nil
end

---@param value any
---@return boolean
local function is_too_long(_, value)
  return type(value) == "string" and #value > MAX_FIELD_BYTES
end

---@param descriptor any
---@return pivi.Session? # nil after a message that says why not
function M.open(descriptor)
  if type(descriptor) ~= "table" or not word(descriptor.id) then
    return notify.error("no session to restore: that is not a descriptor")
  elseif vim.iter(pairs(descriptor)):any(is_too_long) then
    return notify.error(("the descriptor has a field of more than %d KB"):format(MAX_FIELD_BYTES / 1024))
  elseif descriptor.format ~= FORMAT then
    return notify.error(("cannot read a descriptor of format %s"):format(tostring(descriptor.format)))
  end
  local id = descriptor.id
  local file = word(descriptor.file)
  local folder = word(descriptor.folder) or vim.fn.getcwd()
  local live = registry.with_id(id)
  if live then
    registry.activate(live)
    return registry.ensure()
  end
  local header = file and files.header(file)
  local found = header and header.id == id and file or locate.by_id(id, folder, file and vim.fs.dirname(file))
  if vim.fn.isdirectory(folder) == 0 then
    -- A project that was renamed may have taken its sessions along.
    folder = vim.fn.getcwd()
    found = found or locate.by_id(id, folder)
  end
  if found then
    return registry.resume(found)
  elseif file and not header and vim.uv.fs_stat(file) then
    -- The file is there and cannot be read, which resuming it explains.
    return registry.resume(file)
  elseif descriptor.empty == true then
    return registry.start({ id = id, name = word(descriptor.name) }, folder)
  end
  notify.error(("the session %s is gone"):format(word(descriptor.name) or id))
end

return M
