vim.api.nvim_create_user_command("Explain", function(command)
  require("explain").lines(command.line1, command.line2)
end, { range = true, desc = "Ask Pi what these lines do" })
