-- Subcommands that send Pi something, or take it back.
local attention = require("pivi.ui.attention")
local dialogs = require("pivi.features.extension_ui.dialogs")
local events = require("pivi.session.events")
local extension_ui = require("pivi.features.extension_ui")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local popup = require("pivi.ui.prompt.popup")
local recall = require("pivi.session.draft.recall")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local selections = require("pivi.workspace.selection")
local shell = require("pivi.session.shell")
local slash = require("pivi.session.slash")
local text = require("pivi.base.text")
local viewer = require("pivi.ui.viewer")

local M = {}

-- These take the cursor, which must not happen later, when the user has gone on.
local OPENS_AT_ONCE = { fork = true, model = true, prior = true, thinking = true, tree = true }

---@param session pivi.Session
---@param message pivi.Message
---@return string? # the subcommand for a slash command that opens a picker or a page
local function opener_of(session, message)
  local name = message.text:match("^/(%a+)$")
  local subcommand = name and slash.subcommand_for(session, name, false)
  return OPENS_AT_ONCE[subcommand] and subcommand or nil
end

---@param message pivi.Message
function M.send(message)
  recall.add_sent(registry.root(), message.text)
  local session = registry.ensure()
  if not session then
    return
  end
  attention.sent_to(session)
  panel.show_end(session)
  local opener = opener_of(session, message)
  local function open()
    events.emit("subcommand", session, opener, "")
  end
  if not opener then
    session.outbox:add(message)
  elseif vim.fn.mode() == "i" then
    -- The keys that end a completion are yet to be read in the prompt.
    scheduler.outside(open)
  else
    open()
  end
end

---@param session pivi.Session
---@param kind "steer"|"followUp"
---@return nil
function M.send_draft(session, kind)
  local draft = session.draft:text():gsub("^%s*\n", "")
  if not draft:find("%S") then
    return
  elseif session == registry.help() then
    attention.sent_to(session)
    return require("pivi.features.help").send_draft(session, draft:match("^.*%S"), kind)
  elseif session:is("stopped") then
    -- The new session takes over the draft.
    session = registry.start({})
  end
  if registry.ensure() and not session:is("exited") then
    popup.finish()
    session.draft:mark_sent()
    M.send({ text = draft:match("^.*%S"), kind = shell.is_command(draft) and "shell" or kind })
  end
end

---@param command? vim.api.keyset.create_user_command.command_args
---@return string? quote of its selection; "" with none, and nil after a message
local function quote_of(command)
  local selection = selections.of(command)
  if not selection then
    return ""
  end
  local quote, problem = selections.quote(selection, registry.root())
  return quote or notify.error(problem --[[@as string]])
end

---@param kind "steer"|"followUp"
---@return pivi.Subcommand
local function sender(kind)
  return {
    argument = "{text}",
    range = true,
    run = function(argument, command)
      local quote = quote_of(command)
      if quote then
        M.send({ text = quote == "" and argument or argument .. "\n\n" .. quote, kind = kind })
      else
        recall.add(registry.root(), argument)
      end
    end,
  }
end

---@param run fun(session: pivi.Session)
---@return pivi.Subcommand
local function with_session(run)
  return {
    run = function()
      local session = registry.help_at_cursor() or registry.live()[1]
      if session then
        run(session)
      else
        notify.info("no session is running")
      end
    end,
  }
end

---@param session pivi.Session
function M.abort(session)
  session.outbox:abort()
  extension_ui.abort(session)
  session.shell:abort()
end

local abort_run = with_session(M.abort)

---@type table<string, pivi.Subcommand>
M.subcommands = {
  keys = {
    run = function()
      local session = registry.help_at_cursor() or registry.active() or registry.ensure()
      local windows = session and panel.show(session)
      if windows then
        -- The list is of the keys as that buffer has them mapped.
        vim.api.nvim_set_current_win(windows.prompt)
        vim.fn.maparg("<Plug>(pivi-keys)", "n", false, true).callback()
      end
    end,
  },
  prompt = {
    range = true,
    run = function(_, command)
      local quote = quote_of(command)
      local session = quote and (registry.ensure() or registry.active())
      if session then
        local draft = session.draft:text()
        panel.show(session)
        if quote ~= "" then
          session.draft:set((draft == "" and "" or draft .. "\n\n") .. quote .. "\n")
        end
        panel.focus_prompt(session)
      end
    end,
  },
  ask = sender("steer"),
  steer = sender("steer"),
  ["follow-up"] = sender("followUp"),
  answer = { run = dialogs.open_oldest },
  help = {
    argument = "{question}",
    range = true,
    complete = function(lead)
      return lead == "" and {} or vim.fn.getcompletion(lead, "help")
    end,
    run = function(question, command)
      require("pivi.features.help").ask(question, command)
      local help = registry.help()
      if help then
        attention.sent_to(help)
      end
    end,
  },
  bash = {
    argument = "{command}",
    complete = function(lead)
      return vim.list_extend(
        vim.fn.getcompletion(lead, "file"),
        lead == "" and {} or vim.fn.getcompletion(lead, "shellcmd")
      )
    end,
    run = function(argument)
      M.send({ text = (argument:find("^[![]") and "! " or "!") .. argument, kind = "shell" })
    end,
  },
  queue = with_session(function(session)
    local lines = {}
    local headings = {}
    for position, message in ipairs(session.outbox:pending()) do
      lines[#lines + 1] = ("%d. %s"):format(position, message.label)
      headings[position] = #lines
      text.lines(message.text, lines)
    end
    if #lines == 0 then
      return notify.info("no message is pending")
    end
    viewer.float("Pending messages", lines, headings)
  end),
  clear = with_session(function(session)
    session.outbox:clear(function(count)
      notify.info("dropped " .. text.count(count, "pending message"))
    end)
  end),
  abort = {
    run = function()
      -- An inline edit in this buffer goes alone; those elsewhere go when there is no run to end.
      local inline = package.loaded["pivi.features.inline"]
      local session = registry.help_at_cursor() or registry.live()[1]
      local busy = session and (session:is("running") or session:is("in_shell"))
      if not (inline and (inline.cancel(vim.api.nvim_get_current_buf()) or not busy and inline.cancel())) then
        abort_run.run("")
      end
    end,
  },
  ["abort-bash"] = with_session(function(session)
    if not session:is("in_shell") then
      notify.info("no shell command is running")
    end
    session.shell:abort()
  end),
}

return M
