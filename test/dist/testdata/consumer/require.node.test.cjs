const assert = require("node:assert/strict");
const { test } = require("node:test");

test("CommonJS gets the same module", async () => {
  assert.deepEqual({ ...require("pivi-e2e") }, { ...(await import("pivi-e2e")) });
});
