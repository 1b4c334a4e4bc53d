vim.api.nvim_create_user_command("Pi", function(command)
  require("pivi.commands").run(command)
end, {
  nargs = "*",
  range = true,
  desc = "Work with the Pi coding agent",
  complete = function(lead, line, position)
    return require("pivi.commands").complete(lead, line:sub(1, position))
  end,
})
