-- Looks after the user's text until Pi has stored it. Whatever Pi does not take goes back to the prompt.
local entries = require("pivi.session.conversation.entries")
local extension_ui = require("pivi.features.extension_ui")
local files = require("pivi.session.stored.file")
local models = require("pivi.pi.models")
local notify = require("pivi.base.notify")
local other_writers = require("pivi.session.other_writers")
local scheduler = require("pivi.base.scheduler")
local shell = require("pivi.session.shell")
local slash = require("pivi.session.slash")

local M = {}

---@class pivi.Message
---@field text string
---@field attachment? string sent after `text`, and not given back with it
---@field attached? pivi.Attachments what `text` mentions, as it was when the user sent it
---@field kind "steer"|"followUp"|"shell" the first two start a run when Pi is idle
---@field only_command? boolean `text` must name a slash command
---@field started? boolean Pi has begun a run for it; nil until Pi answers
---@field aborted? boolean the user aborted while it was on its way

---@class pivi.Outbox
---@field waiting pivi.Message[] not sent yet
---@field move? fun() goes ahead of them once Pi has started, unless it is dropped
---@field private sent pivi.Message[] neither in Pi's queue nor in the conversation yet
---@field private holds table<fun(), true>
---@field private since? {file?: string, size: integer, messages: integer} the last message that found Pi idle
---@field private session pivi.Session
---@field package sending pivi.Job
local Outbox = {}
Outbox.__index = Outbox

---@param session pivi.Session
---@return pivi.Outbox
function M.new(session)
  local self = setmetatable({ session = session, waiting = {}, sent = {}, holds = {} }, Outbox)
  self.sending = scheduler.job(session.label, "send", function()
    self:flush()
  end)
  return self
end

---@param message pivi.Message
---@return string
local function text_of(message)
  return message.text
end

---@param steering string[]
---@param follow_up string[]
---@return string[] # Pi's queue as the user wrote it
local function authored(steering, follow_up)
  return vim.tbl_map(entries.authored, vim.list_extend(vim.list_extend({}, steering), follow_up))
end

---@param message pivi.Message
function Outbox:add(message)
  if not message.attached and message.kind ~= "shell" and message.text:find("[@/]") then
    message.attached = require("pivi.features.attach").pack(message.text, self.session.workspace.root)
  end
  self.waiting[#self.waiting + 1] = message
  self:flush()
end

---Sends what waits, once the record at hand has been dealt with.
function Outbox:resume()
  self.sending:request()
end

---Keeps messages back until the result is called.
---@return fun()
function Outbox:hold()
  local function release()
    self.holds[release] = nil
    self:resume()
  end
  self.holds[release] = true
  return release
end

---Lists a move as pending until Pi has started, so that it can be seen and dropped as a message can.
---@param move fun()
function Outbox:add_move(move)
  self.move = move
  self.session:changed()
  self.session:when_ready(function()
    if self.move == move then
      self.move = nil
      move()
    end
  end)
end

---@private
function Outbox:cancel_move()
  if self.move then
    self.move = nil
    notify.warn("the waiting move is dropped; nothing moved")
  end
end

---Puts what waits back in the prompt, when the move that it was to follow has failed.
function Outbox:return_waiting()
  local texts = vim.tbl_map(text_of, self.waiting)
  self.waiting = {}
  self.session.prompt:give_back(texts)
  self.session:changed()
end

---@return boolean
function Outbox:awaits_run()
  return vim.iter(self.sent):any(function(message)
    return not slash.is_extension_command(self.session, message.text)
  end)
end

---@return boolean # whether Pi has nothing of the user's in hand
function Outbox:is_quiet()
  local state = self.session.state
  return not (self.sent[1] or next(self.holds) or state.steering[1] or state.follow_up[1])
end

---@private
---@param drop fun(message: pivi.Message): any
---@return pivi.Message[] dropped
function Outbox:drop_sent(drop)
  local dropped = vim.tbl_filter(drop, self.sent)
  self.sent = vim.tbl_filter(function(message)
    return not drop(message)
  end, self.sent)
  return dropped
end

---@private
---@param message pivi.Message
---@param response pivi.Response
function Outbox:on_answer(message, response)
  local disposition = response.success and response.data.disposition
  message.started = disposition == "started"
  self:drop_sent(function(other)
    return other == message and not message.started
  end)
  if not response.success then
    self.session.prompt:give_back({ message.text })
    self.session:report_refusal(response)
  elseif disposition == "handled" then
    -- An extension may have switched sessions or moved in the tree, and no event says so.
    require("pivi.session.restore").check(self.session)
  elseif message.aborted then
    -- What waits was sent after the user's abort, and is not to be taken back.
    local later = self.waiting
    self.waiting = {}
    self:abort()
    self.waiting = later
  end
  self.session:changed()
end

---@param session pivi.Session
---@param text string
---@return boolean
local function is_template(session, text)
  return vim.iter(session.state.commands):any(function(command)
    return command.source == "prompt" and command.name == text:match("^/(%S+)")
  end)
end

---@param session pivi.Session
---@param message pivi.Message
---@return table? command
---@return string? refusal
local function prompt_for(session, message)
  local attached, model = message.attached or {}, session.state.model
  if slash.is_extension_command(session, message.text) then
    attached = {}
  elseif attached.problem then
    return nil, attached.problem
  elseif attached.images and models.name(model) and model and not vim.list_contains(model.input, "image") then
    local advice = attached.has_pasted and "put the path in backticks, or use :Pi model" or ":Pi model chooses another"
    return nil, ("%s takes no images; %s"):format(models.name(model), advice)
  elseif attached.block and is_template(session, message.text) then
    -- Pi would split the attached text into the template's arguments.
    if attached.has_text then
      notify.info("a template gets the names that you mention, not their text")
    end
    attached = { images = attached.images }
  end
  local words = message.text .. (message.attachment or "")
  -- Words that end like a block of attachments would be read back as one, and be missing from a returned draft.
  local mistakable = words:find(entries.ATTACHMENTS_OPENING, 1, true) and " " or ""
  words = words .. (attached.block or mistakable)
  require("pivi.workspace.attached").add(session.workspace, attached.files or {})
  return { type = "prompt", message = words, images = attached.images, streamingBehavior = message.kind }
end

---@private
---@param message pivi.Message
---@return string? refusal
function Outbox:dispatch(message)
  local session = self.session
  extension_ui.forget_notices(session)
  if message.kind == "shell" then
    return shell.run(session, message.text)
  end
  local handled, refusal = slash.intercept(session, message)
  if handled or refusal then
    return refusal
  elseif session.shell then
    return "a shell command is running; :Pi abort-bash stops it"
  end
  local command, problem = prompt_for(session, message)
  if not command then
    return problem
  end
  if not self:heard() or not session:is_running() then
    self.since = { file = session.state.file, size = files.size(session.state.file), messages = 0 }
  end
  self.sent[#self.sent + 1] = message
  -- Before Pi can store it, or a kill would leave it on disk as a draft.
  session.autosave:save()
  session.child:request(command, function(response)
    if not response.exited then
      self:on_answer(message, response)
    end
  end)
end

---@package
function Outbox:flush()
  local session = self.session
  while self.waiting[1] and session.phase == "ready" and not session.state.compacting and not next(self.holds) do
    if other_writers.look(session) then
      break
    end
    local message = table.remove(self.waiting, 1)
    local refusal = self:dispatch(message)
    if refusal then
      session.prompt:give_back({ message.text })
      notify.warn(refusal)
    end
  end
  session:changed()
end

---The run's first message is in the conversation, or the run ended before it got there.
---@param stored boolean
function Outbox:on_run_message(stored)
  local messages = self:drop_sent(function(message)
    return message.started
  end)
  self.session.prompt:give_back(stored and {} or vim.tbl_map(text_of, messages))
end

function Outbox:on_user_message()
  if self.since then
    self.since.messages = self.since.messages + 1
  end
  self:on_run_message(true)
end

---@return pivi.Heard?
function Outbox:heard()
  local since = self.since
  return since and since.file == self.session.state.file and { size = since.size, messages = since.messages } or nil
end

---@return {label: string, text: string}[] # what the model has not seen yet, in the order that it will
function Outbox:pending()
  local list, state = {}, self.session.state
  for _, group in ipairs({
    { "steer", vim.tbl_map(entries.authored, state.steering) },
    { "follow-up", vim.tbl_map(entries.authored, state.follow_up) },
    { "move", { self.move and "waits for Pi's start; :Pi abort drops it" } },
    { "waiting", vim.tbl_map(text_of, self.waiting) },
  }) do
    for _, text in ipairs(group[2]) do
      list[#list + 1] = { label = group[1], text = text }
    end
  end
  return list
end

---Empties this queue and Pi's.
---@param callback fun(texts: string[])
---@return nil
function Outbox:clear(callback)
  local session, waiting = self.session, self.waiting
  self.waiting, self.move = {}, nil
  session:changed()
  if session.phase ~= "ready" then
    return callback(vim.tbl_map(text_of, waiting))
  end
  -- Until Pi answers, they count as sent: they come back if it dies first.
  vim.list_extend(self.sent, waiting)
  session:request_first({ type = "clear_queue" }, function(cleared)
    self:drop_sent(function(message)
      return vim.list_contains(waiting, message)
    end)
    callback(vim.list_extend(authored(cleared.steering, cleared.followUp), vim.tbl_map(text_of, waiting)))
  end)
end

---Ends the run. The queue is emptied first, or Pi would go on with it.
function Outbox:abort()
  local session, unanswered = self.session, false
  for _, message in ipairs(self.sent) do
    message.aborted, unanswered = true, unanswered or message.started == nil
  end
  local function end_run()
    if session.phase == "ready" then
      session:request_first({ type = "abort" })
    end
  end
  self:cancel_move()
  self:clear(function(texts)
    session.prompt:give_back(texts)
    if unanswered then
      end_run()
    end
  end)
  -- An abort that Pi reads together with a message overtakes it, and the message then starts a run of its own.
  if not unanswered then
    end_run()
  end
end

---@private
---@param sent pivi.Message[] those of `self.sent` that count
---@return string[] # Pi's queue, then these, then what waits
function Outbox:texts_with(sent)
  local state = self.session.state
  -- Pi reports its queue just before it answers, so the newest message can be in both places.
  local newest = sent[1] and (sent[1].kind == "steer" and state.steering or state.follow_up)
  local is_twice = newest and newest[1] and sent[1].text == entries.authored(newest[#newest])
  local messages = vim.list_extend(vim.list_slice(sent, is_twice and 2 or 1), self.waiting)
  return vim.list_extend(authored(state.steering, state.follow_up), vim.tbl_map(text_of, messages))
end

---@return string[] # what would be lost with the editor. An extension's command that is running has arrived.
function Outbox:undelivered()
  return self:texts_with(vim.tbl_filter(function(message)
    return not slash.is_extension_command(self.session, message.text)
  end, self.sent))
end

---Puts every message back in the prompt, when the child is gone.
function Outbox:return_all()
  self:cancel_move()
  local state, texts = self.session.state, self:texts_with(self.sent)
  state.steering, state.follow_up, self.sent, self.waiting, self.holds = {}, {}, {}, {}, {}
  self.session.prompt:give_back(texts)
end

return M
