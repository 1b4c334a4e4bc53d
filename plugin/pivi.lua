vim.api.nvim_create_user_command("Pi", function(command)
  require("pivi.app.commands").run(command)
end, {
  nargs = "*",
  range = true,
  desc = "Work with the Pi coding agent",
  complete = function(lead, line, position)
    return require("pivi.app.commands").complete(lead, line:sub(1, position))
  end,
})

vim.keymap.set("n", "<Plug>(pivi-edit)", function()
  require("pivi.app.commands")
  return require("pivi.features.inline.command").operator()
end, { expr = true, desc = "Have Pi rewrite the text of a motion" })

vim.keymap.set("x", "<Plug>(pivi-edit)", function()
  require("pivi.app.commands")
  require("pivi.features.inline.command").run()
end, { desc = "Have Pi rewrite the selection" })
