-- Rewinds a history of support.histories as pivi does, and judges that by support.rewind_model.
local advance = require("pivi.workspace.checkpoints.advance")
local checkpoints = require("pivi.workspace.checkpoints")
local histories = require("support.histories")
local model = require("support.rewind_model")
local workspaces = require("pivi.workspace")

local M = {}

local function pause() end

local function file(bytes)
  return { kind = "file", bytes = bytes }
end

---@param turns {texts: string[]}[]
---@return fun(first: integer, present: string): string?, string? # takes back the turns from that one on
function M.recorded(turns)
  local workspace = workspaces.new("/", function()
    return "s", false
  end)
  for number, turn in ipairs(turns) do
    for position = 2, #turn.texts do
      local step = { from = file(turn.texts[position - 1]), to = file(turn.texts[position]) }
      assert(checkpoints.take(workspace, "turn " .. number, "/file", step))
    end
  end
  local record = checkpoints.read(workspace, pause)
  return function(first, present)
    local undone = {}
    for number = first, #turns do
      vim.list_extend(undone, record.calls["turn " .. number])
    end
    local state, problem = advance.steps(checkpoints.plan(undone, {}, pause)[1].steps, file(present))
    return not problem and state.bytes or nil, problem
  end
end

---Rewinds one turn, then two, and so on, up to the first result that is not the model's.
---@return "right"|"conflict"|"indistinguishable"|"wrong" verdict
---@return table? texts of the turn that was not right
function M.judge(history)
  local rewind = M.recorded(history.turns)
  local present = histories.text(history.present)
  local lines = history.present
  for number = #history.turns, 1, -1 do
    local turn = history.turns[number]
    local result = rewind(number, present)
    if not result then
      return "conflict"
    end
    local sides = { turn.before, turn.after, lines }
    local texts = vim.iter(result:gmatch("(.-)\n")):totable()
    lines = model.lines_for(sides, texts)
    if not lines then
      -- A file that is already as it was before the turn must stay so, however it got there.
      local is_back = present == turn.texts[1] and result == present
      local before, after, now = unpack(vim.tbl_map(histories.text, sides))
      return (is_back or model.is_right_for_shorter_history(sides, texts)) and "indistinguishable" or "wrong",
        { before = before, after = after, now = now, result = result }
    end
  end
  return "right"
end

return M
