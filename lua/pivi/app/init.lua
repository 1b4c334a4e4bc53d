-- The wiring: the one place that knows every feature. Loading it sets pivi up, and starts no Pi.
-- A feature that is required inside a function is loaded on first use, which keeps the first `:Pi` quick.
require("pivi.base.compiled").enable()

local bridge = require("pivi.pi.bridge")
local changes = require("pivi.app.changes")
local commands = require("pivi.app.commands")
local config = require("pivi.base.config")
local editor = require("pivi.app.editor")
local events = require("pivi.session.events")
local extension_ui = require("pivi.features.extension_ui")
local failures = require("pivi.base.failures")
local follow = require("pivi.features.follow")
local keys = require("pivi.app.keys")
local notify = require("pivi.base.notify")
local operations = require("pivi.app.operations")
local panel = require("pivi.ui.panel")
local paste_key = require("pivi.app.paste_key")
local proposals = require("pivi.workspace.proposals")
local ui = require("pivi.ui")

local M = {}

failures.set_announcer(function()
  notify.brief("warning", "an internal error; see :checkhealth pivi")
end)
vim.iter(config.unknown()):each(notify.warn)
bridge.serve(operations)
proposals.set_reviewer(function(proposal)
  return require("pivi.features.review").open(proposal)
end)

local group = vim.api.nvim_create_augroup("pivi", {})
ui.watch(group, {
  map_keys = function(buf, part, reloaded)
    keys.attach(buf, part, reloaded)
    if part == "prompt" then
      paste_key.attach(buf, reloaded)
    end
  end,
  mark_mentions = function(session, buf, lines)
    require("pivi.features.attach.marks").paint(session, buf, lines)
  end,
  menu_sources = function()
    return {
      require("pivi.features.extension_ui.completions"),
      require("pivi.features.attach.menu"),
      require("pivi.ui.prompt.slash_menu"),
      require("pivi.app.argument_menu"),
    }
  end,
})
editor.watch(group)
changes.watch(group)
follow.watch()
extension_ui.watch(group)
if vim.uv.fs_stat(vim.fn.stdpath("state") .. "/pivi/pasted") then
  require("pivi.features.attach.pasted").sweep()
end

events.on("subcommand", function(_, name, argument)
  commands.call(name, argument)
end)
events.on("sending", function(session, message)
  if not message.attachments and message.kind ~= "shell" and message.text:find("[@/]") then
    message.attachments = require("pivi.features.attach").pack(message.text, session.workspace.root)
  end
end)
events.on("reopening", function(session, prompt)
  prompt.text = require("pivi.features.attach.reopen").draft_of(session, prompt.content)
end)

M.recover = changes.recover
M.run = commands.run
M.complete = commands.complete

---@param descriptor any
---@return boolean found
function M.restore(descriptor)
  local session = require("pivi.session.descriptor").open(descriptor)
  if session then
    panel.show(session)
  end
  return session ~= nil
end

---@return string keys that begin the operator of an inline edit
function M.edit_motion()
  return require("pivi.features.inline.command").operator()
end

function M.edit_selection()
  require("pivi.features.inline.command").run()
end

return M
