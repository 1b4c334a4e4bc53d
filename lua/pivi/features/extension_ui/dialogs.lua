-- Questions to the user, oldest first. One opens by itself only where it can take no key that is meant for something else.
local attention = require("pivi.ui.attention")
local events = require("pivi.session.events")
local lifecycle = require("pivi.session.lifecycle")
local notify = require("pivi.base.notify")
local question_text = require("pivi.session.question_text")
local questions = require("pivi.session.questions")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")

local M = {}

-- How long a Pi that asks as it starts may take to show that it is not waiting for the answer.
M.START_GRACE_MS = 5000

---@class pivi.Dialog: pivi.Question
---@field respond fun(answer: table)
---@field held? boolean until Pi reads its input
---@field waits? boolean until the user asks for it
---@field announced? boolean
---@field deadline? number
---@field timer? uv.uv_timer_t
---@field editor? pivi.TextDialog
---@field present? fun(events: pivi.AskingEvents): pivi.KeyWindow for a component or a program

---The question that is on the screen, until it has left it. A text to edit has a window of its own instead.
---@type {dialog: pivi.Dialog, asking: pivi.Asking|pivi.KeyWindow, closing?: boolean}?
local shown
---@type pivi.Job
local deciding

---@return pivi.Dialog[] # oldest first
local function open_dialogs()
  return questions.all() --[[@as pivi.Dialog[] ]]
end

---@param dialog pivi.Dialog
---@return boolean
function M.is_open(dialog)
  return vim.list_contains(open_dialogs(), dialog)
end

---@return number milliseconds
local function now()
  return vim.uv.hrtime() / 1e6
end

---Every panel tells of every session's questions.
local function changed()
  for _, session in ipairs(registry.with_help()) do
    session:changed()
  end
  deciding:request()
end

---@param dialog pivi.Dialog
---@param afterwards? fun()
local function take_off_screen(dialog, afterwards)
  if shown and shown.dialog == dialog and not shown.closing then
    shown.closing = true
    shown.asking:close(function()
      shown = nil
      deciding:request()
      if afterwards then
        afterwards()
      end
    end)
  elseif afterwards then
    afterwards()
  end
end

---@param dialog pivi.Dialog
---@param afterwards? fun() called once it has left the screen
---@return boolean # whether it was still open
local function remove(dialog, afterwards)
  if not questions.remove(dialog) then
    return false
  elseif dialog.timer and not dialog.timer:is_closing() then
    dialog.timer:close()
  end
  take_off_screen(dialog, afterwards)
  changed()
  return true
end

---@param dialog pivi.Dialog
local function let_wait(dialog)
  dialog.waits = true
  if not dialog.announced then
    dialog.announced = true
    local message = ("%s waits for :Pi answer: %s"):format(
      question_text.asker(dialog.session),
      question_text.summary(dialog.request)
    )
    require("pivi.ui.waiting_notice").give("warning", message, function()
      return M.is_open(dialog) and not (shown and shown.dialog == dialog)
    end)
  end
end

---Whoever has answered in a session's panel goes on to its next question.
---@param session pivi.Session
local function offer_next(session)
  for _, dialog in ipairs(open_dialogs()) do
    if dialog.session == session and attention.rests_with(session) then
      dialog.waits = false
    end
  end
end

---@param dialog pivi.Dialog
---@param value? any the option or the text; nil cancels
local function answer(dialog, value)
  local session = dialog.session
  local method = dialog.request.method
  local in_time = now() < (dialog.deadline or math.huge)
  local was_open = remove(dialog, function()
    offer_next(session)
  end)
  if was_open and in_time then
    attention.sent_to(session)
    dialog.respond(
      value == nil and { cancelled = true }
        or method == "confirm" and { confirmed = value == "Yes" }
        or { value = value }
    )
  elseif value ~= nil then
    if method == "input" then
      session.draft:give_back({ value })
    end
    notify.warn("too late: Pi no longer waits for that answer")
  end
end

---@param dialog pivi.Dialog
---@return pivi.Wording
local function wording_of(dialog)
  return question_text.wording(dialog.session, dialog.request, dialog.deadline and math.max(dialog.deadline - now(), 0))
end

---@param dialog pivi.Dialog
---@return pivi.TextDialog
local function editor_of(dialog)
  dialog.editor = dialog.editor
    or require("pivi.features.extension_ui.text_dialog").open(
      dialog.session,
      wording_of(dialog),
      dialog.request.prefill,
      function(value)
        answer(dialog, value)
      end
    )
  return dialog.editor
end

---@param dialog pivi.Dialog
---@return pivi.Asking|pivi.KeyWindow
local function show(dialog)
  local handlers = {
    answered = function(value)
      answer(dialog, value)
    end,
    put_off = function()
      dialog.waits = true
      take_off_screen(dialog)
    end,
    edit = function()
      editor_of(dialog).enter()
      take_off_screen(dialog)
    end,
  }
  local asking = dialog.present and dialog.present(handlers)
    or require("pivi.features.extension_ui.asking").new(dialog.session, dialog.request, wording_of(dialog), handlers)
  shown = { dialog = dialog, asking = asking }
  return asking
end

deciding = scheduler.job("dialogs", "ask", function()
  local behind = {}
  for _, dialog in ipairs(open_dialogs()) do
    local session = dialog.session
    -- One behind a question of the same session that is on the screen may still open by itself, afterwards.
    if not (dialog.held or dialog.editor or shown and shown.dialog.session == session) then
      local due = not (dialog.waits or shown or behind[session])
      if due and attention.welcomes(session) then
        show(dialog):by_itself()
      else
        if due and dialog.request.method == "editor" and attention.awaits(session) then
          editor_of(dialog)
        end
        let_wait(dialog)
      end
    end
    behind[session] = true
  end
end)

---@param session? pivi.Session any by default
---@return nil
function M.open_oldest_of(session)
  if shown and not shown.closing then
    return not shown.asking:on_request() and notify.info("a question is open; :Pi abort cancels it") or nil
  elseif shown then
    return notify.info("the last question is still closing")
  end
  local dialog = vim.iter(open_dialogs()):find(function(candidate)
    return candidate.session == (session or candidate.session)
      and not (candidate.held or candidate.editor and candidate.editor.buf == vim.api.nvim_get_current_buf())
  end)
  if not dialog then
    notify.info((open_dialogs()[1] or {}).held and "Pi takes no answer while it starts" or "no question waits")
  elseif
    dialog.editor
    or dialog.request.method == "editor"
      and require("pivi.features.extension_ui.text_dialog").has_room_for(wording_of(dialog))
  then
    editor_of(dialog).enter()
  else
    show(dialog):on_request()
  end
end

---Opens the oldest question.
function M.open_oldest()
  M.open_oldest_of(nil)
end

---@param dialog pivi.Dialog
---@param milliseconds number
---@param action fun() called if the dialog is still open by then
local function after(dialog, milliseconds, action)
  dialog.timer = vim.defer_fn(function()
    scheduler
      .job(dialog.session.label, "dialog deadline", function()
        if M.is_open(dialog) then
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
    deciding:request()
  end)
  if dialog.timer then
    return
  end
  after(dialog, M.START_GRACE_MS, function()
    if dialog.held then
      lifecycle.give_up(
        session,
        "an extension's question keeps Pi from starting",
        ('It asks "%s" in session_start, where Pi takes no answer.\n'):format(question_text.label(dialog.request.title))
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
  questions.add(dialog)
  events.emit("asked", session, "question", question_text.summary(request))
  changed()
  return dialog
end

---For a component or a program that has ended.
---@param dialog pivi.Dialog
---@param afterwards? fun() called once it has left the screen
function M.drop(dialog, afterwards)
  local had_user = shown and shown.dialog == dialog
  local function gone()
    if had_user then
      offer_next(dialog.session)
    end
    return afterwards and afterwards()
  end
  if not remove(dialog, gone) then
    gone()
  end
end

---@param dialog pivi.Dialog
local function keep_deadline(dialog)
  local request = dialog.request
  if type(request.timeout) == "number" and request.timeout > 0 then
    dialog.deadline = now() + request.timeout
    -- Pi goes on by itself, and does not say so.
    after(dialog, request.timeout, function()
      remove(dialog, function()
        notify.brief("warning", dialog.session.notices:named("no answer in time: " .. question_text.summary(request)))
      end)
    end)
  end
end

---A question that comes over the bridge, since Pi does not read its input yet.
---@param request table as RPC mode would send it
---@param caller pivi.SessionCaller
function M.on_early_request(request, caller)
  local dialog = M.ask(caller.session, request, caller.reply)
  keep_deadline(dialog)
  caller.on_cancel(function()
    scheduler.outside(function()
      M.drop(dialog)
    end)
  end)
end

---@param session pivi.Session
---@param request table
function M.on_request(session, request)
  local child = assert(session.child, "a dialog with no child")
  local dialog = M.ask(session, request, function(response)
    child:send(vim.tbl_extend("force", response, { type = "extension_ui_response", id = request.id }))
  end)
  keep_deadline(dialog)
  if session:is("starting") then
    hold_until_pi_listens(dialog)
  end
end

---Drops a question that its extension has taken back.
---@param session pivi.Session
---@param asked {method: string, title: any, detail: any}
function M.withdraw(session, asked)
  local dialog = vim.iter(open_dialogs()):find(function(candidate)
    local request = candidate.request
    return candidate.session == session
      and request.method == asked.method
      and vim.deep_equal(request.title, asked.title)
      and vim.deep_equal(request.options or request.message or request.placeholder, asked.detail)
  end)
  if dialog then
    -- Pi ignores this, but whoever reads its input sees the question end.
    dialog.respond({ cancelled = true })
    remove(dialog, function()
      notify.brief("warning", session.notices:named("no longer asked: " .. question_text.summary(dialog.request)))
    end)
  end
end

---Pi finishes an abort only once every question has an answer.
---@param session pivi.Session
function M.cancel_all(session)
  for _, dialog in ipairs(open_dialogs()) do
    -- To forget a held one would leave Pi stuck with no message.
    if dialog.session == session and not (dialog.held and session.child) then
      remove(dialog)
      dialog.respond({ cancelled = true })
      if dialog.editor then
        dialog.editor.withdraw()
      end
    end
  end
end

return M
