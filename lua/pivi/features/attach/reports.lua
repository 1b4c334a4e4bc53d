-- What `@:diagnostics`, `@:quickfix` and `@:diff` attach.
local buffers = require("pivi.workspace.buffers")
local editor_diagnostics = require("pivi.workspace.diagnostics")
local file = require("pivi.features.attach.file")
local listing = require("pivi.base.listing")
local program = require("pivi.features.attach.program")
local text = require("pivi.base.text")

---@class pivi.Report
---@field description string
---@field take fun(cwd: string, max_bytes: integer): pivi.Attachment?, string?

---@param cwd string
---@return pivi.Attachment?
---@return string? problem
local function diagnostics(cwd)
  local count = #vim.diagnostic.get()
  if count == 0 then
    return nil, "there are no diagnostics"
  end
  local list = editor_diagnostics.list(cwd)
  return { name = "Diagnostics", about = text.count(count, "item"), text = list }
end

---@param cwd string
---@return pivi.Attachment?
---@return string? problem
local function quickfix(cwd)
  local list = vim.fn.getqflist({ items = true, title = true })
  if #list.items == 0 then
    return nil, "the quickfix list is empty"
  end
  local listed = listing.of(list.items, function(item)
    local place = { vim.api.nvim_buf_is_valid(item.bufnr) and item.bufnr > 0 and buffers.name(item.bufnr, cwd) or nil }
    place[#place + 1] = item.lnum > 0 and item.lnum or nil
    place[#place + 1] = item.col > 0 and item.col or nil
    return (place[1] and table.concat(place, ":") .. ": " or "") .. text.one_line(item.text, 500)
  end)
  local name = list.title == "" and "Quickfix list" or "Quickfix list of " .. text.one_line(list.title, 60)
  return { name = name, about = text.count(#list.items, "item"), text = listed }
end

---@param output pivi.Output of a git that failed
---@return string
local function git_problem(output)
  return output.code == 124 and ("git took longer than %d seconds"):format(program.TIMEOUT_MS / 1000)
    or "no git diff: " .. text.one_line(output.complaint:match("[^\n]*"):gsub("^fatal: ", ""):gsub(" %(.*", ""), 200)
end

---@param cwd string
---@param max_bytes integer
---@return pivi.Attachment?
---@return string? problem
local function diff(cwd, max_bytes)
  ---@param ... string
  ---@return pivi.Output
  local function git(...)
    return program.run({ "git", "-c", "core.quotePath=false", ... }, cwd, max_bytes)
  end
  local base = git("rev-parse", "--verify", "--quiet", "HEAD")
  if base.code == 1 then
    -- Before the first commit, the empty tree stands in for it.
    base = git("hash-object", "-t", "tree", "/dev/null")
  end
  local changes = base.code == 0 and git("diff", "--no-color", "--no-ext-diff", vim.trim(base.text), "--") or base
  if changes.code ~= 0 and not changes.cut then
    return nil, git_problem(changes)
  end
  local untracked = vim.split(git("ls-files", "--others", "--exclude-standard").text, "\n", { trimempty = true })
  if changes.text == "" and #untracked == 0 then
    return nil, "nothing has changed since the last commit"
  end
  local about = text.count(select(2, ("\n" .. changes.text):gsub("\ndiff %-%-git ", "")), "file")
  local lines = { changes.text ~= "" and file.decode(changes.text):gsub("\n$", "") or nil }
  for _, name in ipairs(vim.list_slice(untracked, 1, listing.MAX_LINES)) do
    lines[#lines + 1] = "Untracked: " .. name
  end
  about = #untracked > 0 and ("%s, %d untracked"):format(about, #untracked) or about
  return { name = "Git diff", about = about, text = table.concat(lines, "\n"), filetype = "diff" }
end

---@type table<string, pivi.Report>
return {
  diagnostics = { description = "Errors and warnings", take = diagnostics },
  diff = { description = "Changes since the last commit", take = diff },
  quickfix = { description = "The quickfix list", take = quickfix },
}
