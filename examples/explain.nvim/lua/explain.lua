-- Asks Pi what some lines of code do, and shows the answer beside the cursor.
local M = {}

local audience = "a programmer"

---@param options { audience?: string }
function M.setup(options)
  audience = options.audience or audience
end

---@param result vim.SystemCompleted
local function show(result)
  if result.code ~= 0 then
    vim.notify("Explain: " .. vim.trim(result.stderr or ""), vim.log.levels.ERROR)
    return
  end
  local lines = vim.split(vim.trim(result.stdout or ""), "\n")
  vim.lsp.util.open_floating_preview(lines, "markdown", { border = "rounded", title = " Pi explains " })
end

---@param first integer
---@param last integer
function M.lines(first, last)
  local code = table.concat(vim.api.nvim_buf_get_lines(0, first - 1, last, true), "\n")
  local question = ("Explain this %s code to %s:\n\n%s"):format(vim.bo.filetype, audience, code)
  vim.system({ "pi", "--print", "--no-session", "--no-tools" }, { stdin = question }, vim.schedule_wrap(show))
end

return M
