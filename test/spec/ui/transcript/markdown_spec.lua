local canvases = require("pivi.ui.canvas")
local markdown = require("pivi.ui.transcript.markdown")
local random = require("support.random")
local spec = require("support.spec")

-- In `kinds`, C stands for a line of a code block and a dot for any other.
local BLOCKS = {
  { text = "prose", kinds = "." },
  { text = "```inline``` code", kinds = "." },
  { text = "``", kinds = "." },
  { text = "```\n```", kinds = "CC" },
  { text = "```lua\nlocal a\n```", kinds = "CCC" },
  { text = "```\r\nCRLF\r\n```\r", kinds = "CCC" },
  { text = "````md\n```\n# inner\n```\n`````", kinds = "CCCCC" },
  { text = "~~~ sh\n```\n~~~", kinds = "CCC" },
  { text = "- item\n  ```\n  ``` not the end\n  ```", kinds = ".CCC" },
}
local OPEN_BLOCK = { text = "```\nso far", kinds = "CC" }

local function paint(lines, order)
  local buf = vim.api.nvim_create_buf(false, true)
  local memory = {}
  local kinds = {}
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  for _, line in ipairs(order) do
    local canvas = { buf = buf, row = 0, count = #lines, from = line, to = line, width = 80, memory = memory }
    markdown.paint(canvases.new(canvas))
    kinds[line] = "."
  end
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buf, canvases.namespace, 0, -1, { details = true })) do
    if mark[4].hl_group == "PiviCodeBlock" then
      kinds[mark[2] + 1] = "C"
    end
  end
  vim.api.nvim_buf_delete(buf, { force = true })
  return table.concat(kinds)
end

spec.it("finds fences whichever line is painted first", function()
  spec.for_all(function()
    local input = { lines = {}, kinds = "" }
    for _, block in ipairs(vim.list_extend(random.list(BLOCKS, 1, 5), random.list({ OPEN_BLOCK }, 0, 1))) do
      vim.list_extend(input.lines, vim.split(block.text, "\n"))
      input.kinds = input.kinds .. block.kinds
    end
    input.order = random.shuffled(vim.fn.range(1, #input.lines))
    return input
  end, function(input)
    spec.equal(paint(input.lines, input.order), input.kinds)
  end)
end)
