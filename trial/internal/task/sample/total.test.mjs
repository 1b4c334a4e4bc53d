import { total } from "./total.mjs";

/** @param {number} price @param {number} quantity */
const item = (price, quantity) => ({ price, quantity });

const checks = [
  { name: "an empty cart", items: [], expected: 0 },
  { name: "one item", items: [item(250, 1)], expected: 250 },
  { name: "two different items", items: [item(250, 1), item(120, 1)], expected: 370 },
  { name: "three of the same item", items: [item(250, 3)], expected: 750 },
  { name: "mixed quantities", items: [item(250, 2), item(120, 4)], expected: 980 },
  { name: "a zero quantity", items: [item(250, 0)], expected: 0 },
];

let failed = 0;
for (const { name, items, expected } of checks) {
  const actual = total(items);
  if (actual === expected) {
    console.log(`ok   ${name}`);
  } else {
    console.log(`FAIL ${name}: expected ${expected}, got ${actual}`);
    failed++;
  }
}
console.log(`${checks.length - failed} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;
