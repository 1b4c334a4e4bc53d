-- The ways into an inline edit: `:Pi edit`, the operator, and a key in Visual mode.
local inline = require("pivi.features.inline")
local notify = require("pivi.base.notify")
local selections = require("pivi.workspace.selection")
local targets = require("pivi.features.inline.target")

local M = {}

---The operator's instruction, for `.`.
---@type string?
local repeated

---@param selection pivi.Selection
---@param instruction? string asked for, if there is none
---@param on_answer? fun(answer: string)
---@return nil
local function rewrite(selection, instruction, on_answer)
  local target, problem = targets.of(selection)
  if not target then
    return notify.brief("warning", "not edited: " .. problem)
  elseif instruction then
    return inline.start(target, instruction)
  end
  vim.ui.input({ prompt = "Pi edit: " }, function(answer)
    if not answer or not answer:find("%S") then
      notify.brief("info", "not edited: no instruction")
      return
    elseif not vim.api.nvim_buf_is_loaded(selection.buf) then
      notify.brief("warning", "not edited: the buffer was closed")
      return
    elseif on_answer then
      on_answer(answer)
    end
    inline.start(target, answer)
  end)
end

---@param instruction? string
---@param command? table as a user command gets it
function M.run(instruction, command)
  rewrite(selections.of(command or { range = 0 }) or selections.of_line(), instruction)
end

---@param motion "line"|"char"|"block"
---@return nil
function M.operate(motion)
  local first = vim.fn.getpos("'[")
  local last = vim.fn.getpos("']")
  -- So Neovim marks a motion over nothing, such as `i(` in `()`.
  if motion == "char" and first[2] == last[2] and first[3] > last[3] then
    return notify.brief("info", "not edited: the motion covers no text")
  end
  rewrite(selections.of_motion(motion), repeated, function(answer)
    repeated = answer
  end)
end

---@return string keys
function M.operator()
  repeated = nil
  vim.o.operatorfunc = "v:lua.require'pivi.features.inline.command'.operate"
  return "g@"
end

return M
