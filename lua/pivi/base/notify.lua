-- Messages to the user.
local scheduler = require("pivi.base.scheduler")
local text = require("pivi.base.text")

local M = {}

local PREFIX = "pivi: "
local MORE = " :messages"
local HIGHLIGHTS = { [vim.log.levels.WARN] = "WarningMsg", [vim.log.levels.ERROR] = "ErrorMsg" }

---@type string?
local latest

---In Insert mode 'showmode' wipes a message at once, so the prompt's status line keeps it until the user goes on.
---@param message string
local function keep_in_sight(message)
  local buf = vim.api.nvim_get_current_buf()
  latest = message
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

---The user has gone on, and so has had the messages so far.
function M.forget_latest()
  latest = nil
end

---Brings back what was said since `forget_latest`, after pivi itself has changed the mode and so wiped it.
function M.show_latest()
  if latest and vim.fn.mode() == "i" then
    keep_in_sight(latest)
  elseif latest and vim.o.cmdheight > 0 then
    vim.api.nvim_echo({ { text.fit(PREFIX .. text.one_line(latest), vim.v.echospace) } }, false, {})
  end
end

---@return boolean
local function scrolled()
  return vim.fn.state("s") ~= ""
end

-- A redraw in Neovim's pause after a message puts "Press ENTER" in its place, even when no key is awaited.
local drawn_over = false
vim.api.nvim_set_decoration_provider(vim.api.nvim_create_namespace("pivi.notify"), {
  on_start = function()
    drawn_over = drawn_over or vim.api.nvim_get_mode().mode == "r"
    return false
  end,
})

---@param more boolean
---@param messagesopt string
local function set_quietly(more, messagesopt)
  vim.cmd(("noautocmd set %s messagesopt=%s"):format(more and "more" or "nomore", messagesopt))
end

---A hit-enter prompt stalls Pi's tools and takes the user's next key, so where Neovim itself shows the message,
---one line of it stays. A notifier plugin and the message history get all of it.
---@param message string
---@param level integer
local function show_without_prompt(message, level)
  local reading = scrolled()
  local more = vim.o.more
  local pausing = vim.o.messagesopt
  set_quietly(false, "wait:0," .. pausing:match("history:%d+"))
  drawn_over = false
  local shown, problem = pcall(vim.notify, message, level)
  set_quietly(more, pausing)
  assert(shown, problem)
  local is_fleeting = drawn_over or scrolled()
  if vim.o.cmdheight == 0 and is_fleeting then
    require("pivi.base.message_window").show(message, HIGHLIGHTS[level])
  end
  if not is_fleeting or (reading and not drawn_over) then
    return
  end
  -- Without `silent!`, a redraw that covers an error freezes the editor for a second.
  vim.cmd("silent! redraw")
  if vim.o.cmdheight == 0 then
    return
  end
  local line = text.one_line(message, 2000)
  local room = vim.v.echospace
  local fits = vim.api.nvim_strwidth(line) <= room
  vim.api.nvim_echo({ { fits and line or text.fit(line, room - #MORE) .. MORE, HIGHLIGHTS[level] } }, false, {})
end

---@param level integer
---@return fun(message: string)
local function at(level)
  return function(message)
    -- Outside the caller: in a command or a mapping, an error message would be raised as an exception.
    scheduler.outside(function()
      -- Neovim runs callbacks in its pause after a long message, in a mode and with options that are not the user's.
      scheduler.alone(function()
        show_without_prompt(PREFIX .. message, level)
        keep_in_sight(message)
      end)
    end)
  end
end

M.info = at(vim.log.levels.INFO)
M.warn = at(vim.log.levels.WARN)
M.error = at(vim.log.levels.ERROR)

---For a message that the user did not cause: one line at most, with any notifier.
---@param level any "warning", "error", or else information
---@param message string
---@return boolean whole whether all of it shows
function M.brief(level, message)
  local room = vim.o.cmdheight == 0 and vim.o.columns - 1 or vim.v.echospace
  local line = text.fit(text.one_line(message, 2000), room - #PREFIX)
  scheduler.outside(function()
    -- Two messages with no redraw between them raise that prompt too.
    vim.cmd.redraw()
  end)
  local show = ({ warning = M.warn, error = M.error })[level] or M.info
  show(line)
  return line == message
end

return M
