-- The config of a user of the plugin, for --init.
require("explain").setup({ audience = "a beginner" })
vim.keymap.set("x", "gK", ":Explain<CR>", { silent = true })
