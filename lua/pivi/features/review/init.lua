-- Edits that wait for the user. They show one at a time, and a buffer changes only when its review has ended.
local buffers = require("pivi.workspace.buffers")
local draw = require("pivi.features.review.draw")
local events = require("pivi.session.events")
local hunks = require("pivi.workspace.hunks")
local keys = require("pivi.features.review.keys")
local lent_keys = require("pivi.ui.lent_keys")
local modify = require("pivi.features.review.modify")
local notify = require("pivi.base.notify")
local queue = require("pivi.features.review.queue")
local recall = require("pivi.session.draft.recall")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")
local waiting = require("pivi.session.waiting")
local window = require("pivi.features.review.window")

local M = {}

---@param session? pivi.Session
local function publish(session)
  if not session then
    return
  end
  local own = vim.tbl_filter(function(review)
    return review.session == session
  end, queue.all())
  local more = #own > 1 and (" and %d more"):format(#own - 1) or ""
  views.of(session).badges["pivi.review"] = own[1] and ("▸ review %s%s"):format(own[1].name, more)
  waiting.set_review(session, own[1] and own[1].name .. more)
  session:changed()
  events.emit("settled", session)
end

---@param review pivi.Review
local function watch(review)
  local group = vim.api.nvim_create_augroup("pivi.review", {})
  local function redraw()
    review.job:request_paced()
  end
  local changes = { "TextChanged", "TextChangedI", "CursorMoved", "BufReadPost", "BufWritePost", "BufWinEnter" }
  local new_keys = { "BufEnter", "FileType", "LspAttach" }
  vim.api.nvim_create_autocmd(vim.list_extend(changes, new_keys), {
    group = group,
    buffer = review.buf,
    callback = redraw,
  })
  vim.api.nvim_create_autocmd({ "WinResized", "BufUnload" }, { group = group, callback = redraw })
  vim.api.nvim_create_autocmd("WinClosed", {
    group = group,
    callback = function(event)
      local win = tonumber(event.match) --[[@as integer]]
      if win == review.win and vim.api.nvim_win_get_buf(win) == review.buf then
        review.closed = true
        review.job:request()
      end
    end,
  })
end

---@param review pivi.Review
---@param way string how the user gets there
local function announce(review, way)
  local news = review.doubt or ("%s to review in %s"):format(text.count(#review.hunks, "hunk"), review.name)
  review.announced = true
  notify.brief("info", (review.session and review.session.notices:named(news) or news) .. way)
end

---@param review pivi.Review
local function show(review)
  local session = review.session
  review.lent = { lent_keys.lend(review.buf, keys.review) }
  for _, buf in ipairs(vim.list_extend(session and views.buffers(session) or {}, review.beside or {})) do
    review.lent[#review.lent + 1] = vim.api.nvim_buf_is_loaded(buf) and lent_keys.lend(buf, keys.review) or nil
  end
  vim.b[review.buf].pivi_reviewed = true
  watch(review)
  -- A page of sessions is about to be left, and its tab page with it.
  local win = not vim.b.pivi_of_sessions and window.open(review) or nil
  queue.locate(review)
  -- The cursor of the window that the user is in is the user's.
  if win and win ~= vim.api.nvim_get_current_win() then
    review.current = 1
    draw.update(review, win)
    window.go(review, win)
  elseif win then
    draw.update(review, win)
    window.show_top()
  end
  publish(session)
  if not (review.announced and session and session.notices:is_out_of_view()) then
    announce(review, "; :Pi review goes there")
  end
end

---@param review pivi.Review
local function hide(review)
  vim.api.nvim_del_augroup_by_name("pivi.review")
  modify.finish(review)
  draw.erase(review.buf)
  for _, give_back in ipairs(review.lent) do
    give_back()
  end
  if vim.api.nvim_buf_is_valid(review.buf) then
    vim.b[review.buf].pivi_reviewed = nil
  end
  window.close(review)
end

---@param review pivi.Review
---@param applied boolean
local function keep_unused_text(review, applied)
  for _, hunk in ipairs(review.hunks) do
    if hunks.is_modified(hunk) and hunk.lines[1] and not (applied and hunks.is_taken(hunk)) then
      recall.add(registry.root(), table.concat(hunk.lines, "\n"))
      notify.brief("info", "your version of the hunk is kept: <Up> in the prompt")
    end
  end
end

---@param review pivi.Review
local function finish(review)
  queue.remove(review)
  if review.lent then
    hide(review)
  end
  local following = queue.all()[1]
  if following then
    following.job:request()
  end
  publish(review.session)
  keep_unused_text(review, review.finish(review))
end

---@param review pivi.Review
---@return nil
local function step(review)
  local all = queue.all()
  if not vim.list_contains(all, review) then
    return
  end
  -- It goes on in another window on the file.
  review.closed = review.closed and not window.find(review)
  if review.cancelled or review.closed or not vim.api.nvim_buf_is_loaded(review.buf) then
    return finish(review)
  elseif review ~= all[1] then
    return
  elseif not review.lent then
    show(review)
  end
  queue.locate(review)
  if not vim.iter(review.hunks):any(hunks.waits) then
    return finish(review)
  end
  lent_keys.renew(review.buf, keys.review)
  draw.update(review, window.find(review))
end

---@param proposal pivi.ProposedText
---@return fun() cancel safe in a fast callback
function M.open(proposal)
  local review = proposal --[[@as pivi.Review]]
  review.session = proposal.workspace and registry.of_workspace(proposal.workspace)
  review.name = review.name or text.one_line(vim.fs.basename(buffers.name(review.buf, "/")), 24)
  review.hunks = review.hunks or hunks.split(review.old, review.new)
  review.current = 1
  review.opened = {}
  review.job = scheduler.job(review.session and review.session.label or "editor", "review", function()
    step(review)
  end)
  review.job.throttled = true
  local first = queue.all()[1]
  queue.add(review)
  -- The first is announced only once its keys work.
  if first and review.session then
    publish(review.session)
    if review.session ~= first.session and review.session.notices:is_out_of_view() then
      announce(review, ", after " .. first.name)
    end
  elseif first then
    notify.brief("info", "the answer waits its turn after the review of " .. first.name)
  end
  if review.session then
    events.emit("asked", review.session, "review", review.name)
  end
  review.job:request()
  return function()
    review.cancelled = true
    review.job:request()
  end
end

---Ends every review at once, before the module is loaded anew.
function M.cancel_all()
  for _, review in ipairs(queue.all()) do
    review.cancelled = true
    finish(review)
  end
end

return M
