-- For zgs225/pi2.nvim, with MeanderingProgrammer/render-markdown.nvim.
return {
  ---@param pi string[]
  setup = function(pi)
    -- Without it the plugin only warns, and draws in another way than its default.
    assert(vim.api.nvim_get_runtime_file("lua/render-markdown", false)[1], "name render-markdown.nvim's folder too")
    require("pi").setup({
      cli = { bin = pi[1], args = vim.list_slice(pi, 2) },
      layout = { side = { width = 90 } }, -- as wide as pivi's panel
    })
  end,
  resume = "<Cmd>PiContinue<CR>",
  ask = "<Cmd>Pi<CR>i{prompt}<CR>",
}
