local background = require("support.background")
local loading = require("pivi.session.stored.load")
local scheduler = require("pivi.base.scheduler")
local spec = require("support.spec")

spec.it("lets a window of entries be drawn before it reads the others", function()
  background.stop_the_clock()
  local list = {}
  for number = 1, 300 do
    local parent = number > 1 and tostring(number - 1) or nil
    list[number] = { type = "message", id = tostring(number), parentId = parent, message = { role = "user" } }
  end
  local conversation = loading.start("test", loading.from_list(list), nil, function(problem)
    background.note(problem or "whole")
  end)
  scheduler
    .job("test", "draw", function()
      background.note(vim.tbl_count(conversation.entries))
    end)
    :request()
  background.expect_notes({ "101", "whole" })
  spec.equal(vim.tbl_count(conversation.entries), 300)
end)
