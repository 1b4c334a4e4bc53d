import { existsSync } from "node:fs";
import { binaryPath } from "pivi-e2e";
import { expect, test } from "vitest";

test("the binary is installed", () => {
  expect(existsSync(binaryPath("pi-tui-replay"))).toBe(true);
});
