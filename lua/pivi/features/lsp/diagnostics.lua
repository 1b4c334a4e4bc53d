-- The errors that language servers see in buffers, and which of them are new.
local buffers = require("pivi.workspace.buffers")
local listing = require("pivi.base.listing")
local places = require("pivi.features.lsp.places")
local servers = require("pivi.features.lsp.servers")
local text = require("pivi.base.text")

local M = {}

M.MAYBE_OLDER = " (or older: the server had not yet reported on the file)"

local PULL = "textDocument/diagnostic"
local MAX_ERRORS = 20

---@class pivi.LspError: pivi.LspPlace
---@field buf integer
---@field server integer its client's id
---@field kind string the same for the same error, wherever it has moved
---@field source_line string

---@param client vim.lsp.Client
---@param buf integer
---@param diagnostics lsp.Diagnostic[]
---@param errors pivi.LspError[] gets those that are errors
local function add(client, buf, diagnostics, errors)
  for _, found in ipairs(vim.api.nvim_buf_is_valid(buf) and diagnostics or {}) do
    if (tonumber(found.severity) or 1) == vim.diagnostic.severity.ERROR then
      local message = text.of(found.message)
      local row = found.range.start.line
      local origin = text.of(found.source) ~= "" and found.source or client.name
      errors[#errors + 1] = {
        buf = buf,
        server = client.id,
        uri = vim.uri_from_bufnr(buf),
        position = found.range.start,
        encoding = client.offset_encoding,
        label = ("%s [%s]"):format(text.one_line(message, 250), origin),
        -- A message may name a line, which moves too.
        kind = ("%d %s %s"):format(buf, origin, (message:gsub("line %d+", ""):gsub(":%d+", ""))),
        source_line = vim.trim(vim.api.nvim_buf_get_lines(buf, row, row + 1, false)[1] or ""),
      }
    end
  end
end

---@param buf integer
---@return pivi.LspError[] # those that servers have pushed, as far as the user's handlers keep them
function M.pushed(buf)
  local errors = {}
  for _, client in ipairs(servers.list(vim.api.nvim_buf_is_loaded(buf) and buf or nil)) do
    local namespace = vim.lsp.diagnostic.get_namespace(client.id, false)
    local shown = vim.diagnostic.get(buf, { namespace = namespace, severity = vim.diagnostic.severity.ERROR })
    add(client, buf, vim.lsp.diagnostic.from(shown), errors)
  end
  return errors
end

---Neovim keeps what a server says of a file that is not open in a buffer that it does not load.
---@return integer[] # the buffers of files that have an error, and those that are loaded
function M.buffers()
  return vim.tbl_filter(function(buf)
    return buffers.holds_file(buf)
      or not vim.api.nvim_buf_is_loaded(buf) and vim.diagnostic.count(buf)[vim.diagnostic.severity.ERROR] ~= nil
  end, vim.api.nvim_list_bufs())
end

---@param client vim.lsp.Client
---@param buf integer
---@return boolean
function M.is_pulled(client, buf)
  return client.initialized == true and client:supports_method(PULL, buf)
end

---@param bufs integer[]
---@return {client: vim.lsp.Client, buf: integer, params: table}[]
local function questions_on(bufs)
  local questions = {}
  for _, buf in ipairs(bufs) do
    for _, client in ipairs(servers.list(buf)) do
      if M.is_pulled(client, buf) then
        local identifier = vim.tbl_get(client.server_capabilities, "diagnosticProvider", "identifier")
        local params = { textDocument = { uri = vim.uri_from_bufnr(buf) }, identifier = identifier }
        questions[#questions + 1] = { client = client, buf = buf, params = params }
      end
    end
  end
  return questions
end

---Neovim itself pulls only for buffers in a window.
---@async
---@param task pivi.LspTask
---@param bufs integer[]
---@return pivi.LspError[]
---@return string[] problems
function M.pull(task, bufs)
  local questions = questions_on(bufs)
  local errors = {}
  local problems = {}
  for index, answer in ipairs(servers.ask(task, questions, PULL)) do
    add(answer.client, questions[index].buf, answer.result and answer.result.items or {}, errors)
    problems[#problems + 1] = not vim.list_contains(problems, answer.problem) and answer.problem or nil
  end
  return errors, problems
end

---Pulls with no deadline, and with nobody waiting.
---@param buf integer
---@param on_answer fun(errors?: pivi.LspError[]) with none if no server gave any
---@return fun()? cancel nil if no server can be asked
function M.pull_later(buf, on_answer)
  local questions = questions_on({ buf })
  local open = {}
  local errors
  for _, question in ipairs(questions) do
    local client = question.client
    local _, id = client:request(PULL, question.params, function(failure, result)
      open[client] = nil
      if not failure then
        errors = errors or {}
        add(client, buf, type(result) == "table" and result.items or {}, errors)
      end
      if not next(open) then
        on_answer(errors)
      end
    end)
    open[client] = id
  end
  local function cancel()
    for client, id in pairs(open) do
      if client.requests[id] and not client:is_stopped() then
        client:cancel_request(id)
      end
    end
  end
  return next(open) and cancel
end

---@param earlier pivi.LspError[]
---@param now pivi.LspError[]
---@return table<pivi.LspError, pivi.LspError?> # for each earlier one, what it has become
function M.trace(earlier, now)
  local became = {}
  local left = vim.list_slice(now)
  for _, anywhere in ipairs({ false, true }) do
    for _, old in ipairs(earlier) do
      for index, found in ipairs(became[old] and {} or left) do
        if found.kind == old.kind and (anywhere or found.source_line == old.source_line) then
          became[old] = table.remove(left, index)
          break
        end
      end
    end
  end
  return became
end

---@param errors pivi.LspError[] at least one
---@param cwd string
---@param cause string
---@return {text: string, count: integer}
function M.list(errors, cwd, cause)
  places.sort(errors)
  local lines = places.describe(vim.list_slice(errors, 1, MAX_ERRORS), cwd)
  local more = math.max(#errors - MAX_ERRORS, 0)
  local count = #lines + more
  lines[#lines + 1] = listing.more(more)
  return {
    text = ("%s after %s:\n%s"):format(text.count(count, "new error"), cause, table.concat(lines, "\n")),
    count = count,
  }
end

---Each old error accounts for one of its kind: on a line with the same text if there is one, or else anywhere.
---@param old pivi.LspError[]
---@param now pivi.LspError[]
---@return pivi.LspError[]
function M.added(old, now)
  local on_line = {}
  local anywhere = {}
  ---@param counts table<string, integer>
  ---@param name string
  ---@return boolean
  local function take(counts, name)
    counts[name] = (counts[name] or 0) - 1
    return counts[name] >= 0
  end
  for _, found in ipairs(old) do
    local name = found.kind .. found.source_line
    on_line[name] = (on_line[name] or 0) + 1
    anywhere[found.kind] = (anywhere[found.kind] or 0) + 1
  end
  local elsewhere = vim.tbl_filter(function(found)
    return not (take(on_line, found.kind .. found.source_line) and take(anywhere, found.kind))
  end, now)
  return vim.tbl_filter(function(found)
    return not take(anywhere, found.kind)
  end, elsewhere)
end

return M
