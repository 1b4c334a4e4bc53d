-- Looks after the user's messages until Pi has stored them. Whatever Pi does not take goes back to the draft.
local entries = require("pivi.session.conversation.entries")
local events = require("pivi.session.events")
local explain = require("pivi.pi.explain")
local files = require("pivi.session.stored.file")
local login = require("pivi.session.login")
local notify = require("pivi.base.notify")
local prompt_command = require("pivi.session.prompt_command")
local queues = require("pivi.session.queue")
local slash = require("pivi.session.slash")

local M = {}

---@class pivi.Message
---@field text string
---@field context? string sent after `text`, and not given back with it
---@field attachments? pivi.Attachments
---@field kind "steer"|"followUp"|"shell" the first two start a run when Pi is idle
---@field only_command? boolean `text` must name a slash command
---@field started? boolean Pi has begun a run for it; nil until Pi answers
---@field aborted? boolean the user aborted while it was on its way

---@class pivi.Outbox
---@field private session pivi.Session
---@field private since? {file?: string, size: integer, messages: integer} the last message that found Pi idle
---@field private templates table<string, string> what the user typed, by its expansion in Pi's queue
local Outbox = {}
Outbox.__index = Outbox

---@param session pivi.Session
---@return pivi.Outbox
function M.new(session)
  return setmetatable({ session = session, templates = {} }, Outbox)
end

---@param items pivi.Queued[]
---@return string[]
local function texts_of(items)
  return vim.tbl_map(function(item)
    return item.message.text
  end, items)
end

---@private
---@param steering string[]
---@param follow_up? string[]
---@return string[] # Pi's queue as the user wrote it
function Outbox:authored(steering, follow_up)
  return vim.tbl_map(function(queued)
    return self.templates[queued] or entries.authored(queued)
  end, vim.list_extend(vim.list_extend({}, steering), follow_up or {}))
end

---@private
---@param message pivi.Message
---@return string? # the newest of its kind in Pi's queue
function Outbox:newest_like(message)
  local info = self.session.info
  local list = message.kind == "steer" and info.steering or info.follow_up
  return list[#list]
end

---@param message pivi.Message
function Outbox:add(message)
  local session = self.session
  if session:is("ended") then
    session.draft:give_back({ message.text })
    return
  end
  events.emit("sending", session, message)
  local item = { action = "message", message = message }
  function item.run()
    local refusal = self:dispatch(item)
    if refusal then
      session.draft:give_back({ message.text })
      notify.warn(refusal)
    end
  end
  session.queue:add(item)
  session:changed()
end

---@return pivi.Message[] # those that have not gone to Pi yet
function Outbox:unsent()
  return vim.tbl_map(function(item)
    return item.message
  end, self.session.queue:list(queues.is_unsent))
end

---@private
---@return pivi.Queued[] # the sent messages, less the commands of extensions, which start no run by themselves
function Outbox:sent_prompts()
  return self.session.queue:list(function(item)
    return item.sent and not slash.is_extension_command(self.session, item.message.text)
  end)
end

---@param condition pivi.Condition
---@return any # whether it is a `pivi.Backlog` that holds
function Outbox:has(condition)
  local session = self.session
  if condition == "sending" then
    return self:sent_prompts()[1]
  elseif condition == "undelivered" then
    return session.queue:first(queues.is_sent) or session.info.steering[1] or session.info.follow_up[1]
  elseif condition == "move_queued" then
    return session.queue:first(queues.is_move)
  elseif condition == "move_behind_start" then
    return session:is("move_queued") and not session:is("checking")
  end
  return condition == "queued_behind_restore" and session:is("restoring") and session.queue:first(queues.is_unsent)
end

---@private
---@param item pivi.Queued
---@param response pivi.Response
function Outbox:on_answer(item, response)
  local session = self.session
  local message = item.message --[[@as pivi.Message]]
  local disposition = response.success and response.data.disposition
  message.started = disposition == "started"
  session.queue:remove(function(other)
    return other == item and not message.started
  end)
  -- With a later message on its way, the newest in the queue may be that one.
  local expansion = disposition == "queued" and not session.queue:first(queues.is_sent) and self:newest_like(message)
  if expansion then
    self.templates[expansion] = prompt_command.is_template(session, message.text) and message.text or nil
  end
  if not response.success then
    session.draft:give_back({ message.text })
    session:report_refusal(response)
    login.offer_if_missing(explain.refusal(tostring(response.error)), session)
  elseif disposition == "handled" then
    -- An extension may have switched sessions or moved in the tree, and no record says so.
    session.restore:check()
  elseif message.aborted then
    -- What waits was sent after the user's abort, and is not to be taken back.
    self:abort(true)
  end
  session:changed()
end

---@private
---@param item pivi.Queued
---@return string? refusal
function Outbox:dispatch(item)
  local session = self.session
  local message = item.message --[[@as pivi.Message]]
  session.notices:forget()
  if message.kind == "shell" then
    local now, refusal = session:may_start("shell")
    if now then
      session.shell:run(message.text)
    end
    return refusal
  end
  local handled, refusal = slash.intercept(session, message)
  refusal = refusal or not handled and select(2, session:may_start("prompt")) or nil
  if handled or refusal then
    return refusal
  end
  local command, problem = prompt_command.of(session, message)
  if not command then
    return problem
  end
  if not self:heard() or not session:is("running") then
    self.since = { file = session.info.file, size = files.size(session.info.file), messages = 0 }
  end
  session.queue:keep_sent(item)
  -- Before Pi can store it, or a kill would leave it on disk as a draft.
  session.draft.autosave:save()
  session.child:request(command, function(response)
    if not response.exited then
      self:on_answer(item, response)
    end
  end)
end

---@private
---@return pivi.Queued[]
function Outbox:remove_started()
  return self.session.queue:remove(function(item)
    return item.sent and item.message.started
  end)
end

---The run's first message is in the conversation, or a later one of the user's is.
function Outbox:on_user_message()
  if self.since then
    self.since.messages = self.since.messages + 1
  end
  self:remove_started()
end

---A run can end before its message is in the conversation.
function Outbox:on_run_end()
  self.session.draft:give_back(texts_of(self:remove_started()))
end

---@return pivi.Heard?
function Outbox:heard()
  local since = self.since
  return since and since.file == self.session.info.file and { size = since.size, messages = since.messages } or nil
end

---@return {label: string, text: string}[] # what the model has not seen yet, in the order that it will
function Outbox:pending()
  local session = self.session
  local list = {}
  for _, group in ipairs({
    { "steer", self:authored(session.info.steering) },
    { "follow-up", self:authored(session.info.follow_up) },
    { "move", session:is("move_behind_start") and { "waits for Pi's start; :Pi abort drops it" } or {} },
    { "waiting", texts_of(session.queue:list(queues.is_unsent)) },
  }) do
    for _, words in ipairs(group[2]) do
      list[#list + 1] = { label = group[1], text = words }
    end
  end
  return list
end

---@private
---@param unsent pivi.Queued[] that have left the queue
---@param callback fun(texts: string[]) with those of Pi's queue, and then theirs
---@return nil
function Outbox:clear_pis_queue(unsent, callback)
  local session = self.session
  session:changed()
  if not session:is("ready") then
    return callback(texts_of(unsent))
  end
  -- Until Pi answers, they count as sent: they come back if it dies first.
  for _, item in ipairs(unsent) do
    session.queue:keep_sent(item)
  end
  session:request_first({ type = "clear_queue" }, function(cleared)
    session.queue:remove(function(item)
      return vim.list_contains(unsent, item)
    end)
    callback(vim.list_extend(self:authored(cleared.steering, cleared.followUp), texts_of(unsent)))
  end)
end

---Drops all that is pending, here and in Pi's queue.
---@param callback fun(count: integer)
function Outbox:clear(callback)
  local moves = self.session.queue:remove(queues.is_move)
  self:clear_pis_queue(self.session.queue:remove(queues.is_unsent), function(texts)
    callback(#texts + #moves)
  end)
end

---Ends the run. Pi's queue is emptied first, or Pi would go on with it.
---@param keep_unsent? boolean
function Outbox:abort(keep_unsent)
  local session = self.session
  local unanswered = false
  for _, item in ipairs(session.queue:list(queues.is_sent)) do
    item.message.aborted = true
    unanswered = unanswered or item.message.started == nil
  end
  local function end_run()
    if session:is("ready") then
      session:request_first({ type = "abort" })
    end
  end
  session.queue:drop(queues.is_move)
  self:clear_pis_queue(keep_unsent and {} or session.queue:remove(queues.is_unsent), function(texts)
    session.draft:give_back(texts)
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
---@param sent pivi.Queued[] those that count
---@return string[] # Pi's queue, then these, then the unsent ones
function Outbox:texts_with(sent)
  local info = self.session.info
  local first = sent[1] and sent[1].message
  -- Pi reports its queue just before it answers, so the newest message can be in both places.
  local is_twice = first and first.text == self:authored({ self:newest_like(first) })[1]
  local items = vim.list_extend(vim.list_slice(sent, is_twice and 2 or 1), self.session.queue:list(queues.is_unsent))
  return vim.list_extend(self:authored(info.steering, info.follow_up), texts_of(items))
end

---@return string[] # what would be lost with the editor. An extension's command that is running has arrived.
function Outbox:undelivered()
  return self:texts_with(self:sent_prompts())
end

---Puts the unsent messages back in the draft, when the move that they were to follow has failed.
function Outbox:return_unsent()
  self.session.draft:give_back(texts_of(self.session.queue:remove(queues.is_unsent)))
  self.session:changed()
end

---Puts every message back in the draft, when the child is gone.
function Outbox:return_all()
  local session = self.session
  local texts = self:texts_with(session.queue:list(queues.is_sent))
  session.info:forget_queue()
  session.queue:remove(function(item)
    return item.message
  end)
  session.draft:give_back(texts)
end

return M
