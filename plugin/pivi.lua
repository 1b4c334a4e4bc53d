local function app()
  -- Others tell from `package.loaded.pivi` whether pivi is in use.
  require("pivi")
  return require("pivi.app")
end

vim.api.nvim_create_user_command("Pi", function(command)
  app().run(command)
end, {
  nargs = "*",
  range = true,
  desc = "Work with the Pi coding agent",
  complete = function(lead, line, position)
    return app().complete(lead, line:sub(1, position))
  end,
})

vim.keymap.set("n", "<Plug>(pivi-edit)", function()
  return app().edit_motion()
end, { expr = true, desc = "Have Pi rewrite the text of a motion" })

vim.keymap.set("x", "<Plug>(pivi-edit)", function()
  app().edit_selection()
end, { desc = "Have Pi rewrite the selection" })

vim.api.nvim_create_autocmd("BufFilePre", {
  group = vim.api.nvim_create_augroup("pivi.editor_session", {}),
  desc = "Close the dead windows that an editor session makes of pivi's",
  callback = function()
    if vim.g.SessionLoad then
      require("pivi.base.editor_session").make_way()
    end
  end,
})

-- Files that a killed editor left half rewound must not wait for the next `:Pi`.
if vim.uv.fs_stat(vim.fn.stdpath("state") .. "/pivi/rewinds") then
  vim.schedule(function()
    app().recover()
  end)
end
