-- Runs a program that an extension wants to have the terminal. companion/terminal/loan.ts is the other side.
local dialogs = require("pivi.features.extension_ui.dialogs")
local json = require("pivi.base.json")
local key_window = require("pivi.features.extension_ui.key_window")
local link = require("pivi.features.extension_ui.link")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local text = require("pivi.base.text")

local M = {}

-- What a shell says of a program that it cannot run.
local CANNOT_RUN = 127

---@param title string
---@return vim.api.keyset.win_config
local function place(title)
  local width = math.max(vim.o.columns - 2, 1)
  return {
    relative = "editor",
    row = 0,
    col = 0,
    width = width,
    height = math.max(vim.o.lines - vim.o.cmdheight - 2, 1),
    border = "rounded",
    title = (" %s "):format(text.fit(text.one_line(title), width - 2)),
    footer = (" %s "):format(key_window.HINT),
  }
end

---Releases Pi's stand-in, if the program's own shell has not.
---@param folder string
---@param status integer
local function report(folder, status)
  local flags = bit.bor(vim.uv.constants.O_WRONLY, vim.uv.constants.O_NONBLOCK)
  local pipe = vim.uv.fs_open(folder .. "/status", flags, 0)
  if pipe then
    vim.uv.fs_write(pipe, status .. "\n")
    vim.uv.fs_close(pipe)
  end
end

---@param buf integer
---@param args {folder: string, title: string}
---@param on_exit fun(status: integer)
---@return integer? job
local function start(buf, args, on_exit)
  local launch = json.decode(vim.fn.readblob(args.folder .. "/launch"))
  local size = place(args.title)
  return vim.api.nvim_buf_call(buf, function()
    local job = vim.fn.jobstart(launch.command, {
      term = true,
      cwd = launch.cwd,
      env = launch.env,
      clear_env = true,
      width = size.width,
      height = size.height,
      on_exit = function(_, status)
        on_exit(status)
      end,
    })
    return job > 0 and job or nil
  end)
end

---@param args {folder: string, title: string}
---@param caller pivi.SessionCaller
---@return nil
function M.run(args, caller)
  local session = caller.session
  local pi = link.of(session)
  local buf = vim.api.nvim_create_buf(false, true)
  local dialog = dialogs.ask(session, { method = "program", title = args.title }, function() end)
  local status = CANNOT_RUN
  local started, job, ended
  local ending = scheduler.job(session.label, "end a program", function()
    if ended then
      return
    end
    ended = true
    pi.programs = pi.programs - 1
    if started and job then
      vim.fn.jobstop(job)
    end
    report(args.folder, status)
    dialogs.drop(dialog, function()
      scratch.delete(buf)
    end)
  end)
  local function finish(code)
    status = code
    ending:request()
  end
  pi.programs = pi.programs + 1
  link.await_nothing(session)
  started, job = pcall(start, buf, args, finish)
  if not (started and job) then
    return finish(CANNOT_RUN)
  end
  vim.bo[buf].buflisted = false
  -- At once: Pi may be blocked, and its end may be waiting for this.
  dialog.respond = function()
    vim.fn.jobstop(job)
  end
  dialog.present = function(events)
    local function buffer()
      return buf
    end
    return key_window.open(session, {
      text_buffer = buffer,
      terminal_buffer = buffer,
      place = function()
        return place(args.title)
      end,
      on_change = function() end,
    }, events)
  end
  caller.on_cancel(function()
    ending:request()
  end)
end

return M
