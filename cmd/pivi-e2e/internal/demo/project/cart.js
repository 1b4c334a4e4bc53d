/** @param {{ price: number, quantity?: number }[]} items */
export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}
