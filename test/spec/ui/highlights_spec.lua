local files = require("support.files")
local highlights = require("pivi.ui.highlights")
local spec = require("support.spec")

spec.it("defines every group that the source names", function()
  local sources = vim.api.nvim_get_runtime_file("lua/pivi/**/*.lua", true)
  spec.truthy(sources[1], "the source is found")
  for _, path in ipairs(sources) do
    for group in files.read(path):gmatch("Pivi%u[%w_]+") do
      spec.truthy(highlights.links[group] or group == "PiviStatus", ("%s of %s is defined"):format(group, path))
    end
  end
end)
