local files = require("support.files")
local highlights = require("pivi.ui.highlights")
local spec = require("support.spec")

local help = files.read(spec.repository .. "/doc/pivi.txt")

---The help tags a highlight group as hl-NAME, and a `User` event by its name alone.
local function is_event(name)
  return help:find("*" .. name .. "*", 1, true) ~= nil
end

spec.it("defines every group that the source names", function()
  local sources = vim.api.nvim_get_runtime_file("lua/pivi/**/*.lua", true)
  spec.truthy(sources[1], "the source is found")
  for _, path in ipairs(sources) do
    for group in files.read(path):gmatch("Pivi%u[%w_]+") do
      spec.truthy(highlights.links[group] or is_event(group), ("%s of %s is defined"):format(group, path))
    end
  end
end)
