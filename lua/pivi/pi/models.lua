-- Models as Pi reports them.
local M = {}

---@param model? {provider: string, id: string}
---@return string? # as provider/id
function M.name(model)
  -- With no login, Pi reports a placeholder.
  return model and model.provider ~= "unknown" and model.provider .. "/" .. model.id or nil
end

return M
