-- For alex35mil/pi.nvim.
return {
  ---@param pi string[]
  setup = function(pi)
    require("pi").setup({
      cli = { bin = pi[1], args = vim.list_slice(pi, 2) },
      layout = { side = { width = 90 } }, -- as wide as pivi's panel
    })
  end,
  resume = "<Cmd>PiContinue<CR>",
  ask = "<Cmd>Pi<CR>i{prompt}<CR>",
}
