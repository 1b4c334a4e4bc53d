-- Runs a program that an extension wants to have the terminal. companion/terminal/loan.ts is the other side.
local components = require("pivi.features.extension_ui.components")
local dialogs = require("pivi.features.extension_ui.dialogs")
local explain = require("pivi.pi.explain")
local json = require("pivi.base.json")
local key_window = require("pivi.features.extension_ui.key_window")
local link = require("pivi.features.extension_ui.link")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local text = require("pivi.base.text")

local M = {}

-- What a shell says of a program that it cannot run.
local CANNOT_RUN = 127
local HUNG_UP = 129
local OUTPUT_BYTES = 2000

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

---@class pivi.Program
---@field session pivi.Session
---@field folder string shared with Pi's stand-in
---@field title string
---@field buf integer its terminal
---@field output string the end of what it has printed
---@field users integer of the terminal
---@field window? pivi.KeyWindow

---The terminal goes once the program has ended and its window has closed, in either order.
---@param program pivi.Program
local function release(program)
  program.users = program.users - 1
  if program.users == 0 then
    scheduler.outside(function()
      scratch.delete(program.buf)
    end)
  end
end

---@param program pivi.Program
---@param status integer
local function on_exit(program, status)
  report(program.folder, status)
  release(program)
  local unseen = not (program.window or {}).entered and explain.log_tail(program.output) or ""
  if unseen ~= "" then
    program.session.notices:add("info", unseen)
  end
end

---@param program pivi.Program
---@return integer job
local function start(program)
  local launch = json.decode(vim.fn.readblob(program.folder .. "/launch"))
  -- It holds Pi's environment.
  os.remove(program.folder .. "/launch")
  local size = place(program.title)
  return vim.api.nvim_buf_call(program.buf, function()
    return vim.fn.jobstart(launch.command, {
      term = true,
      cwd = launch.cwd,
      env = launch.env,
      clear_env = true,
      width = size.width,
      height = size.height,
      on_stdout = function(_, lines)
        program.output = text.tail(program.output .. table.concat(lines, "\n"), OUTPUT_BYTES)
      end,
      on_exit = function(_, status)
        on_exit(program, status)
      end,
    })
  end)
end

---@param program pivi.Program
---@return integer? job
local function start_quietly(program)
  local ignored = vim.o.eventignore
  -- Many a user starts Insert mode there, and is in a file now.
  vim.o.eventignore = ignored == "" and "TermOpen" or ignored .. ",TermOpen"
  local started, job = pcall(start, program)
  vim.o.eventignore = ignored
  vim.bo[program.buf].buflisted = false
  return started and job > 0 and job or nil
end

---Until it has the keys the window is blank. A password that was typed at the sight of its prompt would go to the draft.
---@param program pivi.Program
---@param events pivi.AskingEvents
---@return pivi.KeyWindow
local function open_window(program, events)
  local blank = scratch.buffer()
  vim.bo[blank].bufhidden = "wipe"
  program.window = key_window.open(program.session, {
    text_buffer = function()
      return vim.api.nvim_buf_is_valid(blank) and blank or program.buf
    end,
    terminal_buffer = function()
      return program.buf
    end,
    place = function()
      return place(program.title)
    end,
    on_change = function() end,
  }, events)
  return program.window
end

---@param session pivi.Session
---@param change 1|-1
local function count_program(session, change)
  link.of(session).programs = link.of(session).programs + change
  link.await_nothing(session)
  components.of(session):update()
end

---@param args {folder: string, title: string}
---@param caller pivi.SessionCaller
function M.run(args, caller)
  local session = caller.session
  ---@type pivi.Program
  local program =
    { session = session, folder = args.folder, title = args.title, buf = scratch.buffer(), output = "", users = 2 }
  local job = start_quietly(program)
  if not job then
    scratch.delete(program.buf)
    report(args.folder, CANNOT_RUN)
    return
  end
  count_program(session, 1)
  local dialog = dialogs.ask(session, { method = "program", title = args.title }, function()
    vim.fn.jobstop(job)
  end)
  dialog.present = function(events)
    return open_window(program, events)
  end
  local ending = scheduler.job(session.label, "end a program", function()
    vim.fn.jobstop(job)
    dialogs.drop(dialog, function()
      release(program)
    end)
    count_program(session, -1)
  end)
  -- Pi gives up the call when its stand-in has ended, and also by going.
  caller.on_cancel(function()
    report(args.folder, HUNG_UP)
    vim.fs.rm(args.folder, { recursive = true, force = true })
    ending:request()
  end)
end

return M
