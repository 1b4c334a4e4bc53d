-- Finding the user's language servers for a file, and asking them.
local buffers = require("pivi.workspace.buffers")
local disk = require("pivi.workspace.disk")
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

-- A configuration may look for a file's project in the background before it attaches its server.
local ATTACH_MS = 1000
local TURN_MS = 15
-- A server that has just started takes a moment to say that it is indexing.
local ANNOUNCE_MS = 1000
-- A server can be busy for minutes, with work that its answers do not depend on.
local BUSY_MS = 2000
-- ContentModified and ServerCancelled
local ASK_AGAIN = { [-32801] = true, [-32802] = true }

---@type table<vim.lsp.Client, table> the work that each had under way after it was last waited for
local outwaited = setmetatable({}, { __mode = "k" })

---@class pivi.LspAnswer
---@field client vim.lsp.Client
---@field result? any
---@field problem? string a sentence that says why there is no result

---@param buf? integer
---@return vim.lsp.Client[] # those of the buffer, or else all; with those that are still starting
function M.list(buf)
  -- Whoever has started a server has loaded the module.
  local clients = package.loaded["vim.lsp"] and vim.lsp.get_clients({ bufnr = buf, _uninitialized = true }) or {}
  table.sort(clients, function(a, b)
    return a.id < b.id
  end)
  return vim.tbl_filter(function(client)
    return not client:is_stopped()
  end, clients)
end

---@param clients vim.lsp.Client[]
---@return string
function M.names(clients)
  local names = vim.tbl_map(function(client)
    return client.name
  end, clients)
  return table.concat(names, " and ")
end

---@param buf integer
---@return boolean # whether a running server is made for this kind of file, and does not have it
local function lacks_a_server(buf)
  return vim.api.nvim_buf_is_loaded(buf)
    and #M.list(buf) == 0
    and vim.iter(M.list()):any(function(client)
      return vim.list_contains(vim.tbl_get(client.config, "filetypes") or {}, vim.bo[buf].filetype)
    end)
end

---Waits for the user's configuration to attach its servers to buffers that may have just been loaded.
---@async
---@param task pivi.LspTask
---@param bufs integer[]
function M.await_attach(task, bufs)
  if #bufs > 0 then
    -- A `root_dir` function puts even the start of a server off to the next turn of the event loop.
    task.sleep(TURN_MS)
    task:wait(function()
      return not vim.iter(bufs):any(lacks_a_server)
    end, ATTACH_MS)
  end
end

---Loads files unseen, as an edit would.
---@async
---@param task pivi.LspTask
---@param files string[] absolute
---@return integer[]? bufs each in step with its file
---@return string? problem
function M.open(task, files)
  local bufs = {}
  for index, path in ipairs(files) do
    local buf, problem = buffers.load(path)
    if not buf then
      return nil, ("%s %s."):format(paths.shorten(path, task.cwd), problem)
    end
    disk.refresh(buf)
    bufs[index] = buf
    task.pause()
  end
  -- One that was loaded already may be as new: a call beside this one can have named it too.
  M.await_attach(task, bufs)
  return bufs
end

---@param client vim.lsp.Client
---@return string? # the title of some work that it has under way, such as indexing
local function work_of(client)
  return select(2, next(client.progress.pending))
end

---@param client vim.lsp.Client
---@return boolean
local function has_new_work(client)
  return vim.iter(pairs(client.progress.pending)):any(function(token)
    return not (outwaited[client] or {})[token]
  end)
end

---@param client vim.lsp.Client
---@return boolean
function M.is_starting(client)
  return not client.initialized
end

---@param client vim.lsp.Client
---@return boolean
function M.is_busy(client)
  return M.is_starting(client) or work_of(client) ~= nil
end

---@param clients vim.lsp.Client[]
---@return string[] # a note for the model on each that is busy
function M.caveats(clients)
  return vim.tbl_map(function(client)
    return ("[%s is still busy (%s), so this may be incomplete.]"):format(
      client.name,
      text.one_line(work_of(client) or "")
    )
  end, vim.tbl_filter(work_of, clients))
end

---Gives servers that are starting or indexing some time, and picks those that can answer.
---@async
---@param task pivi.LspTask
---@param buf? integer
---@param method string
---@param what string the method, in words
---@return vim.lsp.Client[]? clients at least one
---@return string? refusal
function M.able(task, buf, method, what)
  local function able()
    return vim.tbl_filter(function(client)
      return client.initialized and client:supports_method(method, buf)
    end, M.list(buf))
  end
  local function starting()
    return vim.tbl_filter(M.is_starting, M.list(buf))
  end
  task:wait(function()
    return #able() > 0 or #starting() == 0
  end)
  task:wait(function()
    return vim.iter(able()):all(function(client)
      return task.running[client] or work_of(client) ~= nil
    end)
  end, math.min(ANNOUNCE_MS, task.allowed_ms / 4))
  task:wait(function()
    return #starting() == 0 and not vim.iter(able()):any(has_new_work)
  end, math.min(BUSY_MS, task.allowed_ms / 4))
  for _, client in ipairs(able()) do
    outwaited[client] = vim.deepcopy(client.progress.pending)
    task.running[client] = true
  end
  if buf and not vim.api.nvim_buf_is_loaded(buf) then
    return nil, "The user closed the file meanwhile. Try again."
  elseif #able() > 0 then
    return able()
  elseif #starting() > 0 then
    return nil, ("%s is still starting. Try again later."):format(M.names(starting()))
  elseif #M.list(buf) > 0 then
    return nil, ("The user's language server (%s) does not offer %s."):format(M.names(M.list(buf)), what)
  end
  local where = buf and " for " .. buffers.name(buf, task.cwd) or ""
  return nil, ("No language server is running%s in the user's editor. Use grep, read and edit instead."):format(where)
end

---@class pivi.LspRequest: pivi.LspAnswer
---@field id? integer while it is under way
---@field ended? boolean

---Sends a request if none is under way, as when the text changed under the last one.
---@param request pivi.LspRequest
---@param method string
---@param params table
local function pursue(request, method, params)
  local client = request.client
  if client:is_stopped() then
    request.ended = true
    request.problem = client.name .. " stopped before it answered."
  elseif not (request.id and client.requests[request.id]) then
    -- With no buffer named, Neovim first sends the unsent typing of every buffer.
    request.id = select(
      2,
      client:request(method, params, function(failure, result)
        request.id = nil
        if not failure then
          request.ended = true
          request.result = result ~= vim.NIL and result or nil
        elseif not ASK_AGAIN[failure.code] then
          local reason = text.one_line(text.of(failure.message), 500)
          request.ended = true
          request.problem = ("%s refused: %s"):format(client.name, reason)
        end
      end)
    )
  end
end

---Asks all at once, and cancels what is unanswered when the task is over.
---@async
---@param task pivi.LspTask
---@param questions {client: vim.lsp.Client, params: table}[]
---@param method string
---@return pivi.LspAnswer[] # one for each question
function M.ask(task, questions, method)
  ---@type pivi.LspRequest[]
  local requests = vim.tbl_map(function(question)
    return { client = question.client }
  end, questions)
  task:wait(function()
    local all_ended = true
    for index, request in ipairs(requests) do
      if not request.ended and not task:over() then
        pursue(request, method, questions[index].params)
      end
      all_ended = all_ended and request.ended == true
    end
    return all_ended
  end)
  for _, request in ipairs(requests) do
    if not request.ended then
      request.problem = ("%s did not answer within %s."):format(request.client.name, task:allowed())
      if request.id and request.client.requests[request.id] then
        request.client:cancel_request(request.id)
      end
    end
  end
  return requests
end

return M
