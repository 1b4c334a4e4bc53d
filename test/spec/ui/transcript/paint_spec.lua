local canvases = require("pivi.ui.canvas")
local draw = require("pivi.ui.transcript.draw")
local spec = require("support.spec")
local transcripts = require("support.transcripts")

local function is_coloured(row)
  local marks = vim.api.nvim_buf_get_extmarks(0, canvases.namespace, { row, 0 }, { row, -1 }, { details = true })
  return vim.iter(marks):any(function(mark)
    return mark[4].hl_group == "@keyword.lua"
  end)
end

spec.it("shows code before its language is loaded, colours it then, and colours more of it at once", function()
  local shown = transcripts.open(40)
  local function draw_code()
    shown.conversation:append({ kind = "answer", text = "```lua\nlocal a\n```" })
    draw.run(shown.transcript, function() end)
  end
  draw_code()
  spec.equal({ vim.fn.getline(2), is_coloured(1) }, { "local a", false })
  require("support.background").wait_until_idle()
  spec.equal(is_coloured(1), true)
  draw_code()
  spec.equal(is_coloured(5), true)
end)
