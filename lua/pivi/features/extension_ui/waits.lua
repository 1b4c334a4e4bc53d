-- What a question on the screen waits for just now. All of it ends together, when the question goes on or closes.
local attention = require("pivi.ui.attention")
local scheduler = require("pivi.base.scheduler")

local M = {}

---@class pivi.Waits
---@field private label string
---@field private stops fun()[]
local Waits = {}
Waits.__index = Waits

---@param label string its session's
---@return pivi.Waits
function M.new(label)
  return setmetatable({ label = label, stops = {} }, Waits)
end

---@param stop fun()
function Waits:add(stop)
  self.stops[#self.stops + 1] = stop
end

function Waits:end_all()
  for _, stop in ipairs(self.stops) do
    stop()
  end
  self.stops = {}
end

---@param after {keys?: boolean, events?: string[]} what may have changed the answer
---@param check fun() runs once that has had its effect
function Waits:check(after, check)
  local checking = scheduler.job(self.label, "keep a question", check)
  local function request()
    checking:request()
  end
  self:add(function()
    checking:cancel()
  end)
  if after.keys then
    self:add(attention.listen(request))
  end
  if after.events then
    local autocommand = vim.api.nvim_create_autocmd(after.events, { callback = request })
    self:add(function()
      vim.api.nvim_del_autocmd(autocommand)
    end)
  end
end

return M
