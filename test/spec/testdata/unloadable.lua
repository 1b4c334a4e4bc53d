local spec = require("support.spec")

spec.it("comes before the error", function()
  spec.equal(1, 1)
end)

require("pivi.absent")
