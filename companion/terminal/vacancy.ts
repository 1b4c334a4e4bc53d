// An extension stops Pi's screen before it runs a program that is to have the terminal, and starts it afterwards.

// The two halves of the companion are loaded apart.
const shared = globalThis as { [key: symbol]: boolean | undefined };
const KEY = Symbol.for("pivi.vacant");

export function setVacant(vacant: boolean): void {
  shared[KEY] = vacant;
}

export function isVacant(): boolean {
  return shared[KEY] === true;
}
