-- The options of a demanding user. A scenario's own init.lua goes on top.
vim.o.cmdheight = 0
vim.o.laststatus = 3
vim.o.autochdir = true
vim.o.textwidth = 40
vim.o.virtualedit = "all"
vim.o.selection = "exclusive"
vim.o.splitkeep = "screen"
vim.o.splitbelow = true
vim.o.splitright = true
vim.o.switchbuf = "usetab,newtab"
vim.o.winborder = "rounded"
vim.o.scrolloff = 999
vim.o.foldlevelstart = 99
vim.o.foldminlines = 5
vim.o.ignorecase = true
vim.o.magic = false
vim.o.gdefault = true
vim.o.startofline = true
vim.o.wildignore = "*"

vim.api.nvim_create_autocmd("FileType", { pattern = "pivi*", command = "setlocal winfixbuf" })

local own = vim.fn.stdpath("config") .. "/init.lua"
if vim.uv.fs_stat(own) then
  dofile(own)
end
