// Search, copy and the check. All three read the terminal's buffer and nothing else.
import { button, element, onSubmit, say } from "./dom.js";
import { terminal } from "./screen.js";

/** @typedef {{ text: string, row: number, lastRow: number }} Line */

/** Each test run as it first appeared. @type {{ passed: boolean, lines: string[] }[]} */
const runs = [];
let runStart = 0;
let failureIsSelected = false;
/** What the search looks for, while it lasts. */
let sought = "";

/** The history as it was written: rows that the terminal wrapped are joined again. */
function lines() {
  const buffer = terminal.buffer.active;
  /** @type {Line[]} */
  const all = [];
  for (let row = 0; row <= buffer.baseY + buffer.cursorY; row++) {
    const line = buffer.getLine(row);
    const text = line?.translateToString(true) ?? "";
    const previous = all.at(-1);
    if (line?.isWrapped && previous) Object.assign(previous, { text: previous.text + text, lastRow: row });
    else all.push({ text, row, lastRow: row });
  }
  return all;
}

/** @param {Line[]} some */
const textOf = (some) => some.map((line) => line.text).join("\n");

export function beginRun() {
  runStart = lines().length - 1;
}

/** @param {boolean} passed */
export function endRun(passed) {
  const shown = lines().slice(runStart, -1);
  runs.push({ passed, lines: shown.map((line) => line.text) });
}

/** @param {Line[]} all @param {string[]} wanted @param {number} afterRow */
function find(all, wanted, afterRow) {
  const at = all.findIndex((line, i) => line.row > afterRow && wanted.every((text, j) => all[i + j]?.text === text));
  return at < 0 ? [] : all.slice(at, at + wanted.length);
}

function check() {
  const failedAt = runs.findIndex((run) => !run.passed);
  const failed = runs[failedAt];
  const passed = runs.slice(failedAt + 1).find((run) => run.passed);
  element("evidence", HTMLDivElement).hidden = true;
  if (!failed) return say("found", "No test run has failed so far.", "bad");
  const all = lines();
  const failure = find(all, failed.lines, -1);
  const [top, bottom] = [failure[0], failure.at(-1)];
  if (!top || !bottom) return say("found", "The failure is no longer in the history.", "bad");
  endSearch();
  terminal.selectLines(top.row, bottom.lastRow);
  failureIsSelected = true;
  terminal.scrollToLine(Math.max(top.row - 1, bottom.lastRow - terminal.rows + 1));
  const pass = passed ? find(all, passed.lines, bottom.lastRow) : [];
  if (pass.length === 0) return say("found", "The failure is in the history, but no later run has passed.", "bad");
  element("failure", HTMLPreElement).textContent = textOf(failure);
  element("pass", HTMLPreElement).textContent = textOf(pass);
  element("evidence", HTMLDivElement).hidden = false;
  say("found", "Both are in the history, unchanged. The failure is selected, ready to copy.", "good");
}

/** The selected text, unless it is blank, or only the search's way to point at a match. */
function chosenText() {
  const selection = terminal.getSelection();
  return selection.trim() && selection.toLowerCase() !== sought.toLowerCase() ? selection : "";
}

function labelCopy() {
  const { baseY, cursorY, cursorX } = terminal.buffer.active;
  button("copy").disabled = baseY + cursorY + cursorX === 0;
  button("copy").textContent = chosenText() ? "Copy selection" : "Copy history";
}

async function copy() {
  const selection = chosenText();
  try {
    await navigator.clipboard.writeText(selection || textOf(lines()));
    say("found", selection ? "Copied the selection." : "Copied the whole history.", "good");
  } catch (error) {
    say("found", `The browser did not allow the copy: ${error}`, "bad");
  }
}

const query = element("query", HTMLInputElement);
let matches = { resultIndex: -1, resultCount: 0 };
let search = newSearch();

function newSearch() {
  const addon = new SearchAddon.SearchAddon();
  terminal.loadAddon(addon);
  addon.onDidChangeResults((results) => {
    matches = results;
  });
  return addon;
}

/** An addon that is only cleared keeps its refresh timer, which then drops whatever is selected. */
function endSearch() {
  search.dispose();
  search = newSearch();
  sought = "";
}

/** @param {"findNext" | "findPrevious"} direction */
function step(direction) {
  failureIsSelected = false;
  sought = query.value;
  const found = search[direction](query.value, {
    // As in an editor: a capital letter makes the search exact.
    caseSensitive: query.value !== query.value.toLowerCase(),
    decorations: {
      matchBackground: "#4a3c14",
      activeMatchBorder: "#e6b450",
      matchOverviewRuler: "#e6b450",
      activeMatchColorOverviewRuler: "#e6b450",
    },
  });
  labelCopy();
  if (!query.value) say("found", "Type something to search for.");
  else if (!found) say("found", `No match for “${query.value}”.`, "bad");
  else if (matches.resultIndex < 0) say("found", `More than ${matches.resultCount} matches.`);
  else say("found", `Match ${matches.resultIndex + 1} of ${matches.resultCount}.`);
}

// A match or a selection is a range of cells, which hold other text once the lines have wrapped anew.
terminal.onResize(endSearch);
// xterm.js drops the selection itself after a change of rows, so this has to come later.
terminal.onResize(() => queueMicrotask(() => (failureIsSelected ? check() : terminal.clearSelection())));
// From here the selection is the user's. A search that went on would take it back at the next output.
terminal.element?.querySelector(".xterm-screen")?.addEventListener("mousedown", () => {
  failureIsSelected = false;
  endSearch();
});
terminal.onWriteParsed(labelCopy);
terminal.onSelectionChange(labelCopy);
// xterm.js reports no change if the same cells are selected a second time.
document.addEventListener("mouseup", labelCopy);
onSubmit("search", () => step("findNext"));
button("previous").addEventListener("click", () => step("findPrevious"));
button("copy").addEventListener("click", copy);
button("check").addEventListener("click", check);
