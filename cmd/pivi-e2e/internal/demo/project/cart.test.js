import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "./cart.js";

test("adds up the prices", () => {
  assert.equal(total([{ price: 40 }, { price: 25 }]), 65);
});

test("charges for each of three apples", () => {
  assert.equal(total([{ price: 40, quantity: 3 }]), 120);
});
