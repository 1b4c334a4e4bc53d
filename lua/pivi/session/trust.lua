-- Asks whether Pi may load what a project brings with it.
local dialogs = require("pivi.session.dialogs")
local text = require("pivi.text")

local M = {}

local ALWAYS, ONCE, NEVER = "Trust, and remember", "Trust for this session only", "Do not trust, and remember"

---The folder that each live session trusts for itself, so that a restart does not ask again.
---@type table<pivi.Session, string>
local trusted = setmetatable({}, { __mode = "k" })

---@param args {cwd: string}
---@param caller pivi.Caller
---@return table? # Pi's result for project_trust
function M.ask(args, caller)
  local session = caller.session
  if trusted[session] == args.cwd then
    return { trusted = "yes" }
  end
  local folder = text.one_line(vim.fn.fnamemodify(args.cwd, ":~"), 1000)
  local title = ("Trust %s? Pi would load its settings and run its extensions."):format(folder)
  dialogs.ask(session, { method = "select", title = title, options = { ALWAYS, ONCE, NEVER } }, function(answer)
    local choice = answer.value
    trusted[session] = choice == ONCE and args.cwd or nil
    caller.reply({
      trusted = (choice == ALWAYS or choice == ONCE) and "yes" or "no",
      remember = choice == ALWAYS or choice == NEVER,
    })
  end)
end

return M
