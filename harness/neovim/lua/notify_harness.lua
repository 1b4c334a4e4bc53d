-- Standard input and output are the first channel of an embedded Neovim.
local CHANNEL = 1

---Sends the harness a notification.
---@param method string
---@param ... any
return function(method, ...)
  vim.rpcnotify(CHANNEL, method, ...)
end
