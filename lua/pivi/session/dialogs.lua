-- Questions that extensions ask the user, shown one at a time.
local notify = require("pivi.notify")
local scheduler = require("pivi.scheduler")
local text = require("pivi.text")

local M = {}

---@param value? string
---@return table
local function answer_of(value)
  return value and { value = value } or { cancelled = true }
end

---@type table<string, fun(request: table, reply: fun(answer: table))>
local askers = {
  select = function(request, reply)
    vim.ui.select(request.options, { prompt = request.title }, function(choice)
      reply(answer_of(choice))
    end)
  end,
  confirm = function(request, reply)
    vim.ui.select(
      { "Yes", "No" },
      { prompt = vim.trim(request.title .. " " .. text.of(request.message)) },
      function(choice)
        reply(choice and { confirmed = choice == "Yes" } or { cancelled = true })
      end
    )
  end,
  input = function(request, reply)
    vim.ui.input({ prompt = request.title .. " ", default = request.prefill }, function(value)
      reply(answer_of(value))
    end)
  end,
}
askers.editor = askers.input

---@param session pivi.Session
---@param request table
---@param answer table
local function respond(session, request, answer)
  if session.child then
    session.child:send(vim.tbl_extend("force", answer, { type = "extension_ui_response", id = request.id }))
  end
end

---@param session pivi.Session
local function ask_next(session)
  local request = session.dialogs[1]
  scheduler.outside(function()
    if request and session.dialogs[1] == request then
      askers[request.method](request, function(answer)
        if session.dialogs[1] == request then
          respond(session, table.remove(session.dialogs, 1), answer)
          ask_next(session)
        end
      end)
    end
  end)
end

---@param session pivi.Session
---@param request table
function M.on_request(session, request)
  if askers[request.method] then
    table.insert(session.dialogs, request)
    if #session.dialogs == 1 then
      ask_next(session)
    end
  elseif request.method == "notify" then
    local show = ({ warning = notify.warn, error = notify.error })[request.notifyType] or notify.info
    show(text.of(request.message))
  end
end

---Pi finishes an abort only once every question has an answer.
---@param session pivi.Session
function M.cancel_all(session)
  for _, request in ipairs(session.dialogs) do
    respond(session, request, { cancelled = true })
  end
  session.dialogs = {}
end

return M
