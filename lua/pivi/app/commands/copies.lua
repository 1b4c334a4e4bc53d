-- Subcommands that copy a session, or its last answer.
local files = require("pivi.session.stored.file")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local paths = require("pivi.base.paths")
local registry = require("pivi.session.registry")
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

---@param file string as the user typed it, maybe in quotes
---@return nil
local function import(file)
  local source = paths.resolve(select(2, file:match("^([\"'])(.*)%1$")) or file, vim.fn.getcwd())
  local root = registry.root()
  local new_folder = require("pivi.app.new_folder")
  local header = files.header(source)
  if not (header and header.cwd) or vim.fn.isdirectory(header.cwd) == 1 then
    return new_folder.open_copy(source, root, false)
  end
  new_folder.ask(header.cwd, { root }, "nothing was imported", function()
    new_folder.open_copy(source, root, true)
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
