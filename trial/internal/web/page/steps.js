// The three steps above the terminal. Each tells what really happened in it.
import { element } from "./dom.js";

/** What the tools have done in this turn. @type {string[]} */
let deeds = [];

/** @param {number} number @param {"current" | "done" | "failed"} progress @param {string} [caption] */
export function setStep(number, progress, caption) {
  const step = element(`step-${number}`, HTMLLIElement);
  step.dataset.progress = progress;
  if (caption) step.lastElementChild?.replaceChildren(caption.charAt(0).toUpperCase() + caption.slice(1));
}

/** @param {number} number @param {"failed" | "edited" | "passed" | "tool error"} deed */
export function note(number, deed) {
  if (deeds.at(-1) !== deed) deeds.push(deed);
  setStep(number, "current", deeds.join(", "));
}

/** @param {number} number @param {string} outcome "done", or why the turn ended early */
export function closeStep(number, outcome) {
  if (outcome !== "done") deeds.push(outcome);
  const wentWell = deeds.length === 0 || deeds.at(-1) === "passed";
  setStep(number, wentWell ? "done" : "failed", deeds.join(", ") || "no test run");
  deeds = [];
}
