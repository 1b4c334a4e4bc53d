# What selene may assume in Neovim. The fields of these tables are lua-language-server's to check.
base: lua51
globals:
  vim:
    any: true
  jit:
    any: true
  bit:
    any: true
