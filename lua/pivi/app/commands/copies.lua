-- Subcommands that copy a session, or its last answer.
local files = require("pivi.session.stored.file")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local paths = require("pivi.base.paths")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")

local M = {}

---@param answer string
---@return nil
local function yank(answer)
  if answer == "" then
    return notify.info("there is no answer to copy yet")
  end
  -- In a register's line, a newline stands for a NUL.
  local lines = vim.tbl_map(function(line)
    return (line:gsub("%z", "\n"))
  end, vim.split(answer, "\n", { plain = true }))
  local has_clipboard = vim.fn.has("clipboard") == 1
  if has_clipboard then
    vim.fn.setreg("+", lines, "v")
  end
  vim.fn.setreg('"', lines, "v")
  notify.info("copied the last answer" .. (has_clipboard and ", to the clipboard too" or "; there is no clipboard"))
end

---@param source string
---@param root string
---@param rehome boolean
local function copy_and_open(source, root, rehome)
  tasks.start({ label = "editor" }, "import a session", function(task)
    local path, problem = require("pivi.session.stored.import").copy(source, root, rehome, task.pause)
    if not path then
      return notify.error(("%s %s"):format(vim.fs.basename(source), problem))
    end
    scheduler.outside(function()
      local session = registry.resume(path)
      if session then
        panel.show(session)
      end
    end)
  end)
end

---@param file string as the user typed it, maybe in quotes
---@return nil
local function import(file)
  local source = paths.resolve(select(2, file:match("^([\"'])(.*)%1$")) or file, vim.fn.getcwd())
  local root = registry.root()
  local header = files.header(source)
  if not (header and header.cwd) or vim.fn.isdirectory(header.cwd) == 1 then
    return copy_and_open(source, root, false)
  end
  local question = ("The session's folder %s is gone."):format(text.one_line(header.cwd))
  vim.ui.select({ "Go on in " .. root, "Cancel" }, { prompt = question }, function(_, choice)
    if choice ~= 1 then
      return notify.info("cancelled; nothing was imported")
    end
    copy_and_open(source, root, true)
  end)
end

---@type table<string, pivi.Subcommand>
M.subcommands = {
  clone = {
    run = function()
      local session = registry.running()
      if session then
        panel.show(session)
        session:enqueue({
          action = "clone",
          run = function()
            require("pivi.features.history.clone").start(session)
          end,
        })
      end
    end,
  },
  copy = {
    run = function()
      local session = registry.help_at_cursor() or registry.running()
      if session then
        session:enqueue({
          action = "command",
          run = function()
            session:request({ type = "get_last_assistant_text" }, function(data)
              yank(text.of(data.text))
            end)
          end,
        })
      end
    end,
  },
  import = {
    argument = "{file}",
    complete = function(lead)
      return vim.fn.getcompletion(lead, "file")
    end,
    run = import,
  },
}

return M
