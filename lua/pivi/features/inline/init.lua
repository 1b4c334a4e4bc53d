-- Rewrites a selection in place, apart from every conversation.
local answers = require("pivi.features.inline.answer")
local ask = require("pivi.features.inline.ask")
local buffers = require("pivi.workspace.buffers")
local config = require("pivi.base.config")
local hunks = require("pivi.workspace.hunks")
local lent_keys = require("pivi.ui.lent_keys")
local login = require("pivi.session.login")
local notify = require("pivi.base.notify")
local proposals = require("pivi.workspace.proposals")
local recall = require("pivi.session.draft.recall")
local registry = require("pivi.session.registry")
local save = require("pivi.workspace.save")
local scheduler = require("pivi.base.scheduler")
local targets = require("pivi.features.inline.target")
local text = require("pivi.base.text")
local virtual_code = require("pivi.ui.virtual_code")

local M = {}

local namespace = vim.api.nvim_create_namespace("pivi.inline")

---@class pivi.InlineEdit
---@field buf integer
---@field target pivi.InlineTarget
---@field instruction string
---@field chunks string[] of the answer so far
---@field marks integer[]
---@field version? string of the buffer when the target was located
---@field job pivi.Job
---@field undo fun()[] what ends its Pi, and takes back its keys and autocommands

---@type table<pivi.InlineEdit, true>
local edits = {}

---Those whose answer waits as hunks, each with what cancels its review.
---@type table<pivi.InlineEdit, function>
local reviewed = {}

---@type pivi.KeySet
M.keys = {
  name = "inline edit",
  keys = {
    {
      name = "abort",
      keys = { ["<C-c>"] = "n" },
      description = "Cancel the inline edit",
      run = function()
        M.cancel(vim.api.nvim_get_current_buf())
      end,
    },
  },
}

---@param edit pivi.InlineEdit
local function erase(edit)
  virtual_code.erase(edit.buf, namespace, edit.marks)
  edit.marks = {}
end

---@param edit pivi.InlineEdit
local function close(edit)
  edits[edit] = nil
  edit.job:cancel()
  erase(edit)
  for _, undo in ipairs(edit.undo) do
    undo()
  end
end

---@param edit pivi.InlineEdit
---@param problem string
local function fail(edit, problem)
  recall.add(registry.root(), edit.instruction)
  notify.brief("warning", "not edited: " .. problem)
  login.offer_if_missing(problem)
end

---@param edit pivi.InlineEdit
local function draw(edit)
  local buf = edit.buf
  local target = edit.target
  local place = edit.target.place
  if edit.version ~= buffers.version(buf) then
    edit.version = buffers.version(buf)
    hunks.locate({ place }, target.old, buffers.text(buf))
  end
  erase(edit)
  ---@param row integer
  ---@param column integer
  ---@param options vim.api.keyset.set_extmark
  local function mark(row, column, options)
    options.strict = false
    edit.marks[#edit.marks + 1] = vim.api.nvim_buf_set_extmark(buf, namespace, row, column, options)
  end
  local spans = target.spans
  local last = math.max(place.row + #place.present - 1, 0)
  if target.selection.kind ~= "\22" and not place.clash then
    mark(place.row, spans[1][1], { end_row = last, end_col = spans[#spans][2], hl_group = "PiviGhostOld" })
  elseif not place.clash then
    for number, span in ipairs(spans) do
      mark(place.row + number - 1, span[1], { end_col = span[2], hl_group = "PiviGhostOld" })
    end
  end
  local coming = answers.lines(table.concat(edit.chunks), #targets.fence(target))
  local rows = coming and virtual_code.preview(table.concat(targets.fit(target, coming), "\n"), "", buf) or {}
  rows[#rows + 1] = {
    { "● ", "PiviRunning" },
    { text.fit(text.one_line(edit.instruction), 40), "PiviDim" },
    { "  <C-c>", "PiviKey" },
    { " cancels", "PiviDim" },
  }
  mark(last, 0, { virt_lines = rows })
end

---@param edit pivi.InlineEdit
---@param list pivi.ReviewHunk[]
---@param new string
---@return boolean applied
local function take(edit, list, new)
  if not (vim.api.nvim_buf_is_loaded(edit.buf) and vim.bo[edit.buf].modifiable) then
    fail(edit, "the buffer is closed or not modifiable")
    return false
  end
  local current = buffers.text(edit.buf)
  hunks.locate(list, edit.target.old, current)
  save.change(edit.buf, current, hunks.compose(list, current, new))
  return true
end

---@param edit pivi.InlineEdit
---@param answer string
---@return nil
local function apply(edit, answer)
  local target = edit.target
  local place = edit.target.place
  local lines, clear = answers.lines(answer, #targets.fence(target))
  if not lines or answer:find("\0", 1, true) then
    return fail(edit, "the model answered with no text")
  elseif target.selection.kind == "\22" and lines[1] and #lines ~= #target.spans then
    return fail(edit, ("the answer has %s, the block %d"):format(text.count(#lines, "line"), #target.spans))
  end
  place.lines = targets.fit(target, lines)
  place.verdict = "accepted"
  -- An empty buffer has no last newline to keep.
  local ending = target.old == "" and "\n" or target.old
  hunks.locate({ place }, target.old, target.old)
  local new = hunks.compose({ place }, target.old, ending)
  hunks.locate({ place }, target.old, buffers.text(edit.buf))
  if not hunks.is_modified(place) then
    return notify.brief("info", "Pi left the text as it is")
  elseif clear and not place.clash and not config.review() then
    take(edit, { place }, new)
    return
  end
  reviewed[edit] = proposals.review({
    buf = edit.buf,
    old = target.old,
    new = new,
    doubt = not clear and "the answer is not one code block" or nil,
    finish = function(verdict)
      reviewed[edit] = nil
      return not verdict.cancelled and vim.iter(verdict.hunks):any(hunks.is_taken) and take(edit, verdict.hunks, new)
    end,
  })
end

---@param target pivi.InlineTarget
---@param instruction string
---@return nil
function M.start(target, instruction)
  local buf = target.selection.buf
  local edit = { buf = buf, target = target, instruction = instruction, chunks = {}, marks = {} }
  ---@return boolean
  local function goes_on()
    if edits[edit] and not vim.api.nvim_buf_is_loaded(buf) then
      close(edit)
      fail(edit, "the buffer was closed")
    end
    return edits[edit] == true
  end
  edit.job = scheduler.job("inline edit", "ghost", function()
    if goes_on() then
      draw(edit)
    end
  end)
  edit.job.throttled = true
  local message, problem = targets.request(target, instruction, registry.root())
  local stop
  if message then
    stop, problem = ask.start(message, function(chunks)
      edit.chunks = chunks
      edit.job:request_paced()
    end, function(answer, failure)
      if goes_on() then
        close(edit)
        local conclude = answer and apply or fail
        conclude(edit, answer or tostring(failure))
      end
    end)
  end
  if not stop then
    return fail(edit, tostring(problem))
  end
  local group = vim.api.nvim_create_augroup("pivi.inline " .. tostring(edit), {})
  vim.api.nvim_create_autocmd({ "BufUnload", "TextChanged", "TextChangedI" }, {
    group = group,
    buffer = buf,
    callback = function()
      edit.job:request_paced()
    end,
  })
  local autosave = require("pivi.session.draft.aside").autosave(nil, function()
    return instruction
  end)
  autosave:save()
  edit.undo = {
    stop,
    function()
      autosave:close()
    end,
    lent_keys.lend(buf, M.keys),
    function()
      vim.api.nvim_del_augroup_by_id(group)
    end,
  }
  edits[edit] = true
  edit.job:request()
end

---@param buf? integer only in this one
---@return boolean # whether any was under way
function M.cancel(buf)
  local found = false
  for edit in pairs(vim.tbl_extend("error", edits, reviewed)) do
    if not buf or edit.buf == buf then
      found = true
      local stop = reviewed[edit] or close
      stop(edit)
      fail(edit, "cancelled")
    end
  end
  return found
end

return M
