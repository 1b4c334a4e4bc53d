-- The questions about a project's trust, which come before Pi's own dialogs work: the user's extensions', then Pi's.
local dialogs = require("pivi.features.extension_ui.dialogs")
local extension_ui = require("pivi.features.extension_ui")

local M = {}

local ALWAYS = "Trust, and remember"
local ONCE = "Trust for this session only"
local NEVER = "Do not trust, and remember"

-- How Pi words its own question. Worded otherwise, it is put to the user as it comes.
local PIS_TITLE = "Trust project folder?\n"
local PIS_OPTIONS = { [ALWAYS] = "Trust", [ONCE] = "Trust (this session only)", [NEVER] = "Do not trust" }

---@return {folder?: string} # the one that a session trusts for itself, so that a restart does not ask again
local function no_trust()
  return {}
end

---@param request table
---@return boolean
local function is_pis_own(request)
  return request.method == "select"
    and vim.startswith(tostring(request.title), PIS_TITLE)
    and vim.iter(PIS_OPTIONS):all(function(_, option)
      return vim.list_contains(request.options, option)
    end)
end

---@param args {cwd: string, request: table} with the request as Pi's RPC mode would send it
---@param caller pivi.SessionCaller
---@return table? # the answer, as Pi's RPC mode would take it
function M.ask(args, caller)
  local session = caller.session
  local request = args.request
  if request.method == "notify" then
    extension_ui.on_request(session, request)
    return vim.empty_dict()
  elseif not is_pis_own(request) then
    dialogs.ask(session, request, caller.reply)
    return nil
  elseif session:slot(no_trust).folder == args.cwd then
    return { value = PIS_OPTIONS[ONCE] }
  elseif session.other_writers.rejoin then
    -- The user has started nothing, and had cancelled the last time.
    return { cancelled = true }
  end
  local title = ("Trust %s?\nPi would load its settings and run its extensions."):format(
    vim.fn.fnamemodify(args.cwd, ":~")
  )
  dialogs.ask(session, { method = "select", title = title, options = { ALWAYS, ONCE, NEVER } }, function(answer)
    session:slot(no_trust).folder = answer.value == ONCE and args.cwd or nil
    caller.reply(answer.value and { value = PIS_OPTIONS[answer.value] } or answer)
  end)
end

return M
