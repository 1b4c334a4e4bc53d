-- Messages to the user.
local scheduler = require("pivi.scheduler")
local text = require("pivi.text")

local M = {}

local PREFIX = "pivi: "

---In Insert mode 'showmode' wipes a message at once, so the prompt's status line keeps it until the user goes on.
---@param message string
local function keep_in_sight(message)
  local buf = vim.api.nvim_get_current_buf()
  if vim.b[buf].pivi_part == "prompt" and vim.o.showmode and vim.fn.mode() == "i" then
    vim.b[buf].pivi_notice = text.one_line(message)
    vim.cmd.redrawstatus()
    vim.api.nvim_create_autocmd({ "InsertCharPre", "InsertLeave" }, {
      buffer = buf,
      callback = function()
        vim.b[buf].pivi_notice = nil
        vim.api.nvim__redraw({ buf = buf, statusline = true, flush = false })
        return true
      end,
    })
  end
end

---@param level integer
---@return fun(message: string)
local function at(level)
  return function(message)
    -- Outside the caller: in a command or a mapping, an error message would be raised as an exception.
    scheduler.outside(function()
      vim.notify(PREFIX .. message, level)
      keep_in_sight(message)
    end)
  end
end

M.info = at(vim.log.levels.INFO)
M.warn = at(vim.log.levels.WARN)
M.error = at(vim.log.levels.ERROR)

---For a message that the user did not cause: one line at most, since a hit-enter prompt would stall Pi's tools.
---@param level any "warning", "error", or else information
---@param message string
---@return boolean whole whether all of it shows
function M.brief(level, message)
  local line = text.fit(text.one_line(message, 2000), vim.v.echospace - #PREFIX)
  scheduler.outside(function()
    -- Two messages with no redraw between them raise that prompt too.
    vim.cmd.redraw()
  end)
  local show = ({ warning = M.warn, error = M.error })[level] or M.info
  show(line)
  return line == message
end

return M
