-- A message as the command that Pi takes.
local attached_files = require("pivi.workspace.attached")
local envelope = require("pivi.session.conversation.envelope")
local models = require("pivi.pi.models")
local notify = require("pivi.base.notify")
local slash = require("pivi.session.slash")

local M = {}

---@class pivi.Attachments what a message mentions, as it was when the user sent it
---@field files? pivi.ShownFile[]
---@field block? string to follow the message's text
---@field images? pivi.Image[]
---@field has_text? boolean
---@field has_pasted? boolean an image is named by its bare path, which may be meant as text
---@field problem? string why the message cannot go

---@param session pivi.Session
---@param text string
---@return boolean
function M.is_template(session, text)
  return vim.iter(session.info.commands):any(function(command)
    return command.source == "prompt" and command.name == text:match("^/(%S+)")
  end)
end

---@param session pivi.Session
---@param message pivi.Message
---@return table? command
---@return string? refusal
function M.of(session, message)
  local attached = message.attachments or {}
  local model = session.info.model
  if slash.is_extension_command(session, message.text) then
    attached = {}
  elseif attached.problem then
    return nil, attached.problem
  elseif attached.images and models.name(model) and model and not vim.list_contains(model.input, "image") then
    local advice = attached.has_pasted and "put the path in backticks, or use :Pi model" or ":Pi model chooses another"
    return nil, ("%s takes no images; %s"):format(models.name(model), advice)
  elseif attached.block and M.is_template(session, message.text) then
    -- Pi would split the attached text into the template's arguments.
    if attached.has_text then
      notify.info("a template gets the names that you mention, not their text")
    end
    attached = { images = attached.images }
  end
  -- Pi reads a skill's name up to the first space, across lines.
  local gap = message.context and message.text:find("^/skill:%S+$") and " " or ""
  local words = message.text .. gap .. (message.context or "")
  -- Words that end like a block of attachments would be read back as one, and be missing from a returned draft.
  local mistakable = words:find(envelope.OPENING, 1, true) and " " or ""
  words = words .. (attached.block or mistakable)
  attached_files.add(session.workspace, attached.files or {})
  return { type = "prompt", message = words, images = attached.images, streamingBehavior = message.kind }
end

return M
