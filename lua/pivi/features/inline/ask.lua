-- One question to a Pi of its own, which has no tool and no session, and ends with its answer.
local agents = require("pivi.pi.agents")
local entries = require("pivi.session.conversation.entries")
local explain = require("pivi.pi.explain")
local launch = require("pivi.pi.launch")
local origins = require("pivi.features.inline.origin")
local spare = require("pivi.features.inline.spare")
local text = require("pivi.base.text")

local M = {}

---@param message? table the model's last
---@return string? answer
---@return string? problem
local function outcome_of(message)
  if not message or message.stopReason == "error" or message.stopReason == "aborted" then
    return nil, explain.refusal(message and message.errorMessage or "the model gave no answer")
  elseif message.stopReason == "length" then
    return nil, "the answer was cut off at the model's limit"
  end
  return entries.text_of(vim.tbl_filter(function(block)
    return block.type == "text"
  end, message.content))
end

---@param message string
---@param on_text fun(chunks: string[]) with all that has come
---@param on_end fun(answer?: string, problem?: string) called once, unless it is stopped first
---@return fun()? stop
---@return string? problem
function M.start(message, on_text, on_end)
  local origin = origins.now()
  local chunks = {}
  local carry
  local last
  local stopped = false
  ---@type pivi.Child
  local child
  local function stop()
    stopped = true
    child:stop()
  end
  local function finish(...)
    stop()
    on_end(...)
  end
  ---@type pivi.InlineListener
  local listener = {
    on_record = function(record)
      local update = record.assistantMessageEvent
      if record.type == "message_update" and update.type == "text_delta" then
        chunks[#chunks + 1], carry = text.mend(carry, update.delta)
        on_text(chunks)
      elseif record.type == "message_end" and record.message.role == "assistant" then
        -- After an error, Pi may try again.
        last = record.message
        chunks = {}
        carry = nil
      elseif record.type == "agent_settled" then
        finish(outcome_of(last))
      elseif record.type == "extension_ui_request" then
        child:send({ type = "extension_ui_response", id = record.id, cancelled = true })
      end
    end,
    on_exit = function(exit)
      local ended = ("Pi ended (%s)"):format(explain.exit(exit))
      on_end(nil, exit.signal == 0 and explain.failed_start(exit, child.log) or ended)
    end,
  }
  local function prompt()
    child:request({ type = "prompt", message = message }, function(response)
      if not response.success and not response.exited then
        finish(nil, explain.refusal(tostring(response.error)))
      elseif vim.tbl_get(response, "data", "disposition") == "handled" then
        finish(nil, "an extension took the request")
      elseif response.success then
        spare.prepare(origins.now())
      end
    end)
  end
  ---@return string? problem
  local function prompt_new_pi()
    local options = vim.tbl_extend("error", listener, { cwd = origin.cwd, label = "inline edit" })
    local spawned, problem = launch.start(agents.inline, origin.target, options)
    if spawned then
      child = spawned
      prompt()
      -- Side by side, both are up at about the same time.
      if not origins.may_install(origin) then
        spare.prepare(origin)
      end
    end
    return problem
  end
  local taken = spare.take(origin, listener, function(fit)
    if stopped then
      return
    elseif fit then
      return prompt()
    end
    child:stop()
    local problem = prompt_new_pi()
    if problem then
      on_end(nil, problem)
    end
  end)
  if taken then
    child = taken
    return stop
  end
  local problem = prompt_new_pi()
  return not problem and stop or nil, problem
end

return M
