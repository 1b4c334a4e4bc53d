-- What the editor's own events mean for the sessions.
local bridge = require("pivi.pi.bridge")
local disk = require("pivi.workspace.disk")
local lifecycle = require("pivi.session.lifecycle")
local overview = require("pivi.features.overview")
local registry = require("pivi.session.registry")
local transport = require("pivi.pi.transport")
local user_events = require("pivi.app.user_events")

local M = {}

-- Nothing runs while the editor is locked, and it must still be able to quit.
local LEAVE_MS = 5000

-- At these moments the user may be back from another Pi.
local RETURNS = vim.split("FocusGained VimResume ShellCmdPost TermLeave TermClose BufEnter CursorHold CursorHoldI", " ")

---Ends every Pi, and lets a rewind that this cuts off put its files back.
local function leave()
  local function no_move()
    return not vim.iter(registry.all()):any(function(session)
      return session:is("moving")
    end)
  end
  transport.stop_all()
  if not no_move() then
    vim.wait(LEAVE_MS, no_move, 2)
    -- A restart that was under way may have started another Pi meanwhile.
    transport.stop_all()
  end
end

local function look_for_other_writers()
  for _, session in ipairs(registry.all()) do
    session.other_writers:look_if_idle()
  end
end

---@param group integer
function M.watch(group)
  disk.watch(group)
  vim.api.nvim_create_autocmd("VimLeavePre", { group = group, callback = bridge.close })
  vim.api.nvim_create_autocmd("VimLeavePre", { group = group, nested = true, callback = leave })
  vim.api.nvim_create_autocmd(RETURNS, { group = group, callback = look_for_other_writers })
  lifecycle.set_offer(function(homeless)
    require("pivi.app.new_folder").offer(homeless)
  end)
  overview.watch(group)
  user_events.watch()
end

return M
