-- Whether an error that came late is the model's doing. A server does not say what caused it.
local M = {}

---@class pivi.Circumstances in which a server first told of an error
---@field alone boolean only the model has changed a file since its edit
---@field file_untouched boolean nobody else has changed the error's file, as the server saw it
---@field soon boolean within the time that a server has to answer an edit
---@field on_written_line boolean the model wrote its line
---@field answered boolean a server had told of the edited text before, without this error

---@param facts pivi.Circumstances
---@return "certain"|"likely"|nil
function M.judge(facts)
  if facts.alone and facts.file_untouched then
    return "certain"
  end
  local points_at_edit = facts.on_written_line and not facts.answered
  local likely = facts.soon and facts.file_untouched or points_at_edit and (facts.soon or facts.file_untouched)
  return likely and "likely" or nil
end

return M
