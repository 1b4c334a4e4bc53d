import { total } from "./cart.js";

/** @type {(line: number, what: string, actual: number, expected: number) => void} */
function check(line, what, actual, expected) {
  if (actual === expected) return console.log(`ok: ${what}`);
  console.log(`cart.test.js:${line}: error: ${what} cost ${actual}, not ${expected}`);
  process.exitCode = 1;
}

check(10, "two items", total([{ price: 40 }, { price: 25 }]), 65);
check(11, "three apples", total([{ price: 40, quantity: 3 }]), 120);
