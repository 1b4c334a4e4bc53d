-- Makes a change one undo step, together with the options that Neovim's undo leaves out, such as the last newline.
local M = {}

local OPTIONS = { "endofline", "fileformat", "fileencoding", "bomb" }

---@class pivi.OptionStep
---@field number integer of the undo step
---@field before table<string, any>
---@field after table<string, any>
---@field undone boolean

---@type table<integer, pivi.OptionStep[]> oldest first
local steps_of = {}

---Ends the current buffer's undo step, also in the middle of an insertion.
local function close_step()
  vim.cmd("noautocmd let &l:undolevels = &l:undolevels")
end

---@return table<string, any>
local function options()
  local values = {}
  for _, option in ipairs(OPTIONS) do
    values[option] = vim.bo[option]
  end
  return values
end

---@param buf integer
---@param from table<string, any>
---@param to table<string, any>
local function change_options(buf, from, to)
  for option, value in pairs(to) do
    if from[option] ~= value and vim.bo[buf][option] == from[option] then
      vim.bo[buf][option] = value
    end
  end
end

---@param buf integer
local function follow_undo(buf)
  local tree = vim.fn.undotree(buf)
  local made = {}
  local steps = steps_of[buf] or {}
  for _, entry in ipairs(tree.entries) do
    made[entry.seq] = entry.seq <= tree.seq_cur
  end
  local oldest = tree.entries[1] and tree.entries[1].seq or math.huge
  for position = #steps, 1, -1 do
    local step = steps[position]
    -- One that 'undolevels' has dropped stays made. One beside the oldest is on another branch.
    local is_dropped = step.number < oldest and not (tree.entries[1] or {}).alt
    if not (step.undone or made[step.number] or is_dropped) then
      step.undone = true
      change_options(buf, step.after, step.before)
    end
  end
  for _, step in ipairs(steps) do
    if step.undone and made[step.number] then
      step.undone = false
      change_options(buf, step.before, step.after)
    end
  end
end

---@param buf integer
local function watch(buf)
  steps_of[buf] = {}
  vim.api.nvim_create_autocmd({ "TextChanged", "BufWritePre", "BufWipeout" }, {
    buffer = buf,
    callback = function(event)
      if event.event == "BufWipeout" then
        steps_of[buf] = nil
      elseif vim.bo[buf].modifiable then
        follow_undo(buf)
      end
    end,
  })
end

---@param change fun(take_back: fun()) changes the current buffer
function M.as_one_step(change)
  local buf = vim.api.nvim_get_current_buf()
  close_step()
  local start = vim.fn.undotree().seq_cur
  local before = options()
  change(function()
    close_step()
    pcall(vim.api.nvim_command, "silent undo " .. start)
    change_options(buf, options(), before)
  end)
  close_step()
  local number = vim.fn.undotree().seq_cur
  local after = options()
  if number ~= start and not vim.deep_equal(before, after) then
    if not steps_of[buf] then
      watch(buf)
    end
    table.insert(steps_of[buf], { number = number, before = before, after = after, undone = false })
  end
end

return M
