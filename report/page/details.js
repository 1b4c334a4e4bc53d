import { fold, h } from "./dom.js";
import { field } from "./failure.js";

/** @typedef {{id: string, title: string, count?: number, draw: (step: Step) => HTMLElement[]}} Tab */

/**
 * The tabs below the screen. Each draws what it has, as seen from a step.
 * @param {Trace} trace
 * @returns {Tab[]}
 */
export function tabsOf(trace) {
  /** @type {(id: string, title: string, entries: Entry[] | null, openLast: boolean) => Tab} */
  const timed = (id, title, entries, openLast) => {
    const all = entries ?? [];
    return { id, title, count: all.length, draw: (step) => entryRows(all, step, openLast) };
  };
  const [stderr, processes] = [trace.stderr ?? [], trace.processes ?? []];
  /** @param {Step} step */
  const screenText = (step) => [trace.screens?.[step.screen] ?? []].flat().map(({ text }) => h("pre", "plain", text));
  return [
    timed("model", "Model", trace.requests, true),
    timed("records", "Pi's records", trace.records, false),
    { id: "stderr", title: "Pi's stderr", count: stderr.length, draw: () => stderr.map(partField) },
    { id: "processes", title: "Processes", count: processes.length, draw: () => processTree(processes) },
    timed("events", "Events", trace.events, false),
    { id: "text", title: "Screen as text", draw: screenText },
  ];
}

/**
 * Marks what happened during the step, and fades what was yet to come.
 * @param {Entry[]} entries
 * @param {Step} step
 * @param {boolean} openLast
 */
function entryRows(entries, step, openLast) {
  const last = entries.findLast((entry) => entry.at <= step.end);
  return entries.map((entry) => {
    const when = (entry.at > step.end && "later") || (entry.at > step.start && "during") || "";
    const summary = h(
      "summary",
      "row",
      h("span", "amount", `${(entry.at / 1000).toFixed(3)} s`),
      h("b", "", entry.title),
      h("span", "grow gist", entry.summary),
    );
    return fold(`entry ${when}`, summary, () => (entry.parts ?? []).map(partField), openLast && entry === last);
  });
}

/** @param {Part} part */
function partField(part) {
  const kind = /^reply|^screen$/.exec(part.label)?.[0] ?? "";
  const text = h("pre", kind && `${kind}-part`, /^(to|from) Pi/.test(part.label) ? indented(part.text) : part.text);
  if (!part.folded) return field(part.label, text);
  const summary = h("summary", "gist", part.text.slice(0, 200) || "none");
  return field(
    part.label,
    fold("aside", summary, () => [text], false),
  );
}

/** @param {string} text */
function indented(text) {
  try {
    return text.startsWith("{") ? JSON.stringify(JSON.parse(text), null, 2) : text;
  } catch {
    return text; // It was clipped.
  }
}

/** @param {Process[]} processes */
function processTree(processes) {
  /** @type {(level: Process[]) => HTMLElement} */
  const list = (level) => h("ul", "tree", ...level.map(item));
  /** @type {(process: Process) => HTMLElement} */
  const item = ({ pid, command }) => {
    const children = processes.filter((process) => process.parent === pid);
    return h("li", "", h("b", "", `${pid} `), command, children.length > 0 && list(children));
  };
  const roots = processes.filter((process) => !processes.some(({ pid }) => pid === process.parent));
  return roots.length > 0 ? [h("p", "boundary", "Alive after the last step"), list(roots)] : [];
}
