local spec = require("support.spec")

spec.describe("a group with no test", function() end)
