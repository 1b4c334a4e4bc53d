-- The transcript in each buffer, for the callbacks that Neovim gives nothing but a buffer.
---@type table<integer, pivi.Transcript>
local shown = {}

return shown
