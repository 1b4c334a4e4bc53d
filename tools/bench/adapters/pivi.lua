return {
  ---@param pi string[]
  setup = function(pi)
    vim.g.pivi_command = pi
  end,
  resume = "<Cmd>Pi resume<CR>",
  ask = "<Cmd>Pi ask {prompt}<CR>",
}
