-- The errors that language servers see in buffers, and which of them are new.
local buffers = require("pivi.workspace.buffers")
local servers = require("pivi.features.lsp.servers")
local text = require("pivi.base.text")

local M = {}

local PULL = "textDocument/diagnostic"

---@class pivi.LspError: pivi.LspPlace
---@field buf integer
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

---Neovim itself pulls only for buffers in a window.
---@async
---@param task pivi.LspTask
---@param bufs integer[]
---@return pivi.LspError[]
---@return string[] problems
function M.pull(task, bufs)
  local questions = {}
  local errors = {}
  local problems = {}
  for _, buf in ipairs(bufs) do
    for _, client in ipairs(servers.list(buf)) do
      if M.is_pulled(client, buf) then
        local identifier = vim.tbl_get(client.server_capabilities, "diagnosticProvider", "identifier")
        local params = { textDocument = { uri = vim.uri_from_bufnr(buf) }, identifier = identifier }
        questions[#questions + 1] = { client = client, buf = buf, params = params }
      end
    end
  end
  for index, answer in ipairs(servers.ask(task, questions, PULL)) do
    add(answer.client, questions[index].buf, answer.result and answer.result.items or {}, errors)
    problems[#problems + 1] = not vim.list_contains(problems, answer.problem) and answer.problem or nil
  end
  return errors, problems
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
