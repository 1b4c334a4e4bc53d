-- Questions to the user. Each session's come in turn, and the editor shows one picker at a time.
local failures = require("pivi.failures")
local notify = require("pivi.notify")
local scheduler = require("pivi.scheduler")
local text = require("pivi.text")

local M = {}

-- How long a Pi that asks as it starts may take to show that it is not waiting for the answer.
M.START_GRACE_MS = 5000

---@class pivi.Dialog
---@field session pivi.Session
---@field request table as Pi sends it
---@field respond fun(answer: table)
---@field held? boolean until Pi reads its input
---@field shown? boolean
---@field timer? uv.uv_timer_t
---@field withdraw? fun()

---@type pivi.Dialog[] oldest first
local queue = {}
-- Neovim's own pickers return only once they are answered.
local inside_picker = false

---@param value? string
---@return table
local function answer_of(value)
  return value and { value = value } or { cancelled = true }
end

---@param request table
---@param detail? string
---@return string
local function title_of(request, detail)
  local limit = type(request.timeout) == "number" and (" (%.0f s)"):format(math.ceil(request.timeout / 1000)) or ""
  return text.whole(text.plain(vim.trim(text.of(request.title) .. " " .. (detail or "")))) .. limit
end

---@param option any
---@return string
local function label_of(option)
  return text.one_line(tostring(option), 1000)
end

---@type table<string, fun(request: table, reply: fun(answer: table))>
local pickers = {
  select = function(request, reply)
    vim.ui.select(request.options, { prompt = title_of(request), format_item = label_of }, function(choice)
      reply(answer_of(choice))
    end)
  end,
  confirm = function(request, reply)
    vim.ui.select({ "Yes", "No" }, { prompt = title_of(request, text.of(request.message)) }, function(choice)
      reply(choice and { confirmed = choice == "Yes" } or { cancelled = true })
    end)
  end,
  input = function(request, reply)
    local hint = text.of(request.placeholder)
    vim.ui.input({ prompt = title_of(request, hint ~= "" and "(" .. hint .. ")" or nil) .. " " }, function(value)
      reply(answer_of(value))
    end)
  end,
}

---@type pivi.Job
local asking

---@param dialog pivi.Dialog
---@return boolean # whether it was still open
local function remove(dialog)
  for index, other in ipairs(queue) do
    if other == dialog then
      table.remove(queue, index)
      if dialog.timer and not dialog.timer:is_closing() then
        dialog.timer:close()
      end
      asking:request()
      return true
    end
  end
  return false
end

---@param dialog pivi.Dialog
local function show(dialog)
  local request, session = dialog.request, dialog.session
  ---@param answer table
  local function reply(answer)
    if remove(dialog) then
      dialog.respond(answer)
    elseif not answer.cancelled then
      -- vim.ui has no way to close a picker.
      if request.method == "input" then
        session.prompt:give_back({ answer.value })
      end
      notify.warn("too late: Pi no longer waits for that answer")
    end
  end
  local opened = failures.protect(session.label, request.method .. " dialog", function()
    if pickers[request.method] then
      pickers[request.method](request, reply)
    else
      dialog.withdraw = require("pivi.ui.text_dialog").open(
        session,
        title_of(request),
        text.of(request.prefill),
        function(value)
          reply(answer_of(value))
        end
      )
    end
    return true
  end)
  if not opened then
    reply({ cancelled = true })
  end
end

asking = scheduler.job("dialogs", "ask", function()
  local taken, picking = {}, inside_picker
  for _, dialog in ipairs(queue) do
    picking = picking or (dialog.shown == true and pickers[dialog.request.method] ~= nil)
  end
  for _, dialog in ipairs(vim.list_slice(queue)) do
    local due = not (taken[dialog.session] or dialog.shown or dialog.held)
    taken[dialog.session] = true
    if due and not pickers[dialog.request.method] then
      dialog.shown = true
      show(dialog)
    elseif due and not picking then
      dialog.shown, picking, inside_picker = true, true, true
      scheduler.outside(function()
        if vim.list_contains(queue, dialog) then
          show(dialog)
        end
        inside_picker = false
        asking:request()
      end)
    end
  end
end)

---@param dialog pivi.Dialog
---@param milliseconds number
---@param action fun() called if the dialog is still open by then
local function after(dialog, milliseconds, action)
  dialog.timer = vim.defer_fn(function()
    scheduler
      .job(dialog.session.label, "dialog deadline", function()
        if vim.list_contains(queue, dialog) then
          action()
        end
      end)
      :request()
  end, math.ceil(milliseconds))
end

---Pi reads no input until every session_start handler has returned, so one that awaits a dialog stops it for good.
---@param dialog pivi.Dialog
local function hold_until_pi_listens(dialog)
  local session = dialog.session
  dialog.held = true
  session.child:request({ type = "get_state" }, function()
    dialog.held = false
    asking:request()
  end)
  if dialog.timer then
    return
  end
  after(dialog, M.START_GRACE_MS, function()
    if dialog.held then
      require("pivi.session.lifecycle").give_up(
        session,
        "an extension's question keeps Pi from starting",
        ('It asks "%s" in session_start, where Pi takes no answer.\n'):format(label_of(dialog.request.title))
          .. "Turn that extension off, or give its dialog a timeout. Then :Pi restart."
      )
    end
  end)
end

---@param session pivi.Session
---@param request table
---@param respond fun(answer: table)
---@return pivi.Dialog
function M.ask(session, request, respond)
  local dialog = { session = session, request = request, respond = respond }
  queue[#queue + 1] = dialog
  asking:request()
  return dialog
end

---@param session pivi.Session
---@param request table
function M.on_request(session, request)
  local child = assert(session.child, "a dialog with no child")
  local dialog = M.ask(session, request, function(answer)
    child:send(vim.tbl_extend("force", answer, { type = "extension_ui_response", id = request.id }))
  end)
  if type(request.timeout) == "number" and request.timeout > 0 then
    -- Pi goes on by itself, and does not say so.
    after(dialog, request.timeout, function()
      remove(dialog)
      notify.brief("warning", "no answer in time: " .. text.plain(text.of(request.title)))
    end)
  end
  if session.phase == "starting" then
    hold_until_pi_listens(dialog)
  end
end

---Pi finishes an abort only once every question has an answer.
---@param session pivi.Session
function M.cancel_all(session)
  for _, dialog in ipairs(vim.list_slice(queue)) do
    -- To forget a held one would leave Pi stuck with no message.
    if dialog.session == session and not (dialog.held and session.child) then
      remove(dialog)
      dialog.respond({ cancelled = true })
      if dialog.withdraw then
        dialog.withdraw()
      end
    end
  end
end

return M
