import { printable } from "./dom.js";
import { result, scenarios } from "./run.js";

/** @typedef {{titles: string[], details: (string | undefined)[], tags: string[], states: string[]}} Subject */

/** The words that stand for a state, and so are not looked for in names. */
const stateWords = new Map(
  Object.entries({
    fail: ["fail", "failed", "failing", "failure", "failures"],
    pass: ["pass", "passed", "passing"],
    skipped: ["skip", "skipped"],
    violation: ["violation", "violations"],
    partial: ["partial"],
    "not run": ["not run"],
  }).flatMap(([state, words]) => words.map((word) => [word, state])),
);

const knownTags = new Set(
  [...scenarios.flatMap(({ tags }) => tags ?? []), ...result.goals.map(({ number }) => `@goal-${number}`)].map(plain),
);

/**
 * Gives text as the page shows it, without regard to case and spacing.
 * @param {string} text
 */
function plain(text) {
  return printable(text).normalize().toLowerCase().replace(/\s+/g, " ").trim();
}

/**
 * Readies something for many queries.
 * @param {Subject} subject
 */
export function searchable({ titles, details, tags, states }) {
  const text = [...titles, ...details, ...tags].map((each) => plain(each ?? "")).join("\n");
  return { text, titles: titles.map(plain), tags: tags.map(plain), states };
}

/** @typedef {ReturnType<typeof searchable>} Searchable */

/**
 * @param {string} query
 * @returns {(subject: Searchable) => boolean}
 */
export function matcher(query) {
  const whole = plain(query);
  const terms = whole.match(/"[^"]*"?|(?:(?:goal|round|step) \d+|not run)(?!\S)|\S+/g) ?? [];
  const tests = terms.map(termTest);
  // A name may itself hold a state's word or a tag, and must still be found as it is written.
  return (subject) =>
    tests.every((test) => test(subject)) ||
    subject.titles.includes(whole) ||
    (terms.length > 1 && holds(subject.text, whole));
}

/**
 * @param {string} term
 * @returns {(subject: Searchable) => boolean}
 */
function termTest(term) {
  const state = stateWords.get(term);
  if (state) return ({ states }) => states.includes(state);
  if (knownTags.has(term)) return ({ tags }) => tags.includes(term);
  const unquoted = term.replace(/^"(.*?)"?$/, "$1");
  return ({ text }) => holds(text, unquoted);
}

/**
 * A number matches only whole, so that line 1 is not line 12.
 * @param {string} text
 * @param {string} part
 */
function holds(text, part) {
  /** @param {number} at */
  const splitsNumber = (at) => at > 0 && /^\d\d$/.test(text.slice(at - 1, at + 1));
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    if (!splitsNumber(at) && !splitsNumber(at + part.length)) return true;
  }
  return false;
}
