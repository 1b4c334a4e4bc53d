-- What pivi assumes of Pi and can try without a model. `:checkhealth pivi` names each that does not hold.
local M = {}

---It tries the companion's assumptions from inside Pi.
M.EXTENSION = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h") .. "/companion/assumptions.ts"

local FLAGS =
  "--extension --mode --model --name --no-mcp --no-session --no-tools --session --session-id --thinking --tools"

---The commands that change nothing in an idle Pi, each with fields of its answer that pivi reads.
---@type [string, string[]][]
local ANSWERS = {
  { "get_state", { "sessionId", "thinkingLevel" } },
  { "get_available_models", { "models" } },
  { "get_available_thinking_levels", { "levels" } },
  { "get_commands", { "commands" } },
  { "get_entries", { "entries" } },
  { "get_session_stats", { "tokens", "cost" } },
  { "clear_queue", { "steering", "followUp" } },
}

---@return string # the input for a Pi in RPC mode
function M.commands()
  return vim.iter(ANSWERS):fold("", function(input, answer)
    return input .. vim.json.encode({ type = answer[1] }) .. "\n"
  end)
end

---@param help string what `pi --help` printed
---@return string[]
function M.broken_flags(help)
  return vim
    .iter(vim.gsplit(FLAGS, " "))
    :map(function(flag)
      return not help:find(vim.pesc(flag) .. "[%s,]") and "Pi has the flag " .. flag or nil
    end)
    :totable()
end

---@param answers table<string, table> the data of each command that succeeded
---@return string[]
function M.broken_answers(answers)
  local broken = {}
  for _, answer in ipairs(ANSWERS) do
    local command = answer[1]
    local fields = answer[2]
    for _, field in ipairs(fields) do
      if vim.tbl_get(answers, command, field) == nil then
        broken[#broken + 1] = ("%s answers with %s"):format(command, field)
      end
    end
  end
  return broken
end

---@param records table[] of a Pi that had the extension
---@return string[]
function M.broken_inside(records)
  local report = vim.iter(records):find(function(record)
    return record.statusKey == "pivi-assumptions"
  end)
  return report and vim.split(report.statusText or "", "\n", { trimempty = true })
    or { "an extension can set a status in resources_discover" }
end

return M
