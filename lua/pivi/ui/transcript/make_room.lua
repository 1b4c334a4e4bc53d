-- Renumbers what a transcript knows of its entries when new ones come between them. Until a new one is drawn it has
-- no lines, so the buffer and the conversation agree at every moment.
local M = {}

---@param by_index table<integer, any>
---@param from integer
---@param to integer
---@param moved table<integer, integer>
local function renumber(by_index, from, to, moved)
  for index = to, from, -1 do
    local value = by_index[index]
    if value ~= nil then
      by_index[index] = nil
      by_index[moved[index]] = value
    end
  end
end

---@param transcript pivi.Transcript
---@param from integer the first new entry
---@param moved table<integer, integer> the new index of each entry that stood there or below
function M.at(transcript, from, moved)
  local bottom = transcript.bottom
  if transcript.cut or (from <= transcript.top and not transcript:is_empty()) then
    transcript.cut = math.min(transcript.cut or from, from)
    return
  elseif from > bottom or transcript:is_empty() then
    return
  end
  for _, field in ipairs({ "rows", "heights", "changed", "streams", "long", "opened", "painted" }) do
    renumber(transcript[field], from, bottom, moved)
  end
  for _, folds in pairs(transcript.folded) do
    renumber(folds.made, from, bottom, moved)
    renumber(folds.previews, from, bottom, moved)
    renumber(folds.chosen, from, bottom, moved)
  end
  transcript.current = moved[transcript.current] or transcript.current
  transcript.bottom = moved[bottom]
  local index = from
  for old = from, bottom do
    for new = index, moved[old] - 1 do
      transcript.rows[new] = transcript.rows[new - 1] + transcript.heights[new - 1]
      transcript.heights[new] = 0
      transcript.changed[new] = true
    end
    index = moved[old] + 1
  end
end

return M
