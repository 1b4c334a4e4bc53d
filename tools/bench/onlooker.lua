-- Sets up any plugin by its adapter, and watches it from outside: it knows only the clock and the buffers.
local adapter_file, folders, pi = ...

-- Not every plugin knows this variable, and all know Pi's usual folder.
vim.env.PI_CODING_AGENT_SESSION_DIR = nil
vim.opt.runtimepath:prepend(folders)

local adapter = dofile(adapter_file)
vim.validate("the adapter's setup", adapter.setup, "function")
vim.validate("the adapter's resume", adapter.resume, "string")
vim.validate("the adapter's ask", adapter.ask, "string")
adapter.setup(pi)

local onlooker = { adapter = adapter, stall = 0 }
package.loaded.onlooker = onlooker

vim.api.nvim_create_autocmd("VimEnter", {
  callback = vim.schedule_wrap(function()
    vim.rpcnotify(1, "mark", "entered")
  end),
})

---How many lines at each end of a buffer are searched. To search them all at each tick would be a stall of our own.
local END_LINES = 200

---@param buffer integer
---@param first integer
---@param last integer
---@return string
local function text_of(buffer, first, last)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, first, last, false), "\n")
end

---@type table<integer, integer>
local searched = {}

---@param oldest string
---@param newest string
---@return integer? # the buffer that begins with the one and ends with the other
local function whole_buffer(oldest, newest)
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buffer)
    local version = vim.api.nvim_buf_get_changedtick(buffer)
    local changed = searched[buffer] ~= version
    searched[buffer] = version
    return changed
      and text_of(buffer, 0, END_LINES):find(oldest, 1, true) ~= nil
      and text_of(buffer, -END_LINES, -1):find(newest, 1, true) ~= nil
  end)
end

---Starts the timer. Given a history's two ends, it sets the mark "whole" once a buffer has both.
---@param oldest? string
---@param newest? string
function onlooker.begin(oldest, newest)
  local timer = assert(vim.uv.new_timer())
  local last = vim.uv.hrtime()
  local function tick()
    onlooker.stall = math.max(onlooker.stall, (vim.uv.hrtime() - last) / 1e6)
    last = vim.uv.hrtime()
    if oldest and newest and not onlooker.whole then
      onlooker.whole = whole_buffer(oldest, newest)
      if onlooker.whole then
        vim.rpcnotify(1, "mark", "whole")
      end
    end
    timer:start(1, 0, vim.schedule_wrap(tick))
  end
  tick()
end

---@param text string
---@return integer # how often it is in the buffer that has both ends, or 0 if none has
function onlooker.count(text)
  return onlooker.whole and select(2, text_of(onlooker.whole, 0, -1):gsub(vim.pesc(text), "")) or 0
end
