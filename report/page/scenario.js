import { tabsOf } from "./details.js";
import { button, duration, h, hashOf, keyHints, link, mark } from "./dom.js";
import { failure } from "./failure.js";
import { scenarios, unpack } from "./run.js";

/**
 * @param {Scenario} scenario
 * @param {URLSearchParams} place
 * @returns {Promise<View>}
 */
export async function scenarioView(scenario, place) {
  const trace = await unpack(scenario).catch(() => null);
  const player = trace && play(scenario, trace, place);
  /** @type {(by: number, label: string) => HTMLAnchorElement | undefined} */
  const neighbour = (by, label) => {
    const other = scenarios[scenarios.indexOf(scenario) + by];
    return other && link({ scenario: other.id }, "control", label);
  };
  const [back, previous, next] = [
    link({}, "control", "← All scenarios"),
    neighbour(-1, "Previous"),
    neighbour(1, "Next"),
  ];
  const facts = [scenario.location, duration(scenario.duration_ms), ...(scenario.tags ?? [])];
  const element = h(
    "main",
    "scenario",
    h("nav", "", back, h("span", "grow"), previous, next),
    h("header", "", h("h1", "", mark(scenario.status), scenario.name), h("p", "quiet", facts.join(" · "))),
    failure(scenario),
    player?.element ?? h("p", "empty", "There is no trace of this scenario."),
    keyHints([
      ["j k", "step"],
      ["t", "tab"],
      ["n p", "scenario"],
      ["Esc", "all scenarios"],
    ]),
  );
  const keys = { ...player?.keys, n: () => next?.click(), p: () => previous?.click(), Escape: () => back.click() };
  return { title: scenario.name, element, keys };
}

/**
 * Shows a trace at one step, at first the one that failed.
 * @param {Scenario} scenario
 * @param {Trace} trace
 * @param {URLSearchParams} place
 */
function play(scenario, trace, place) {
  const { steps } = trace;
  const tabs = tabsOf(trace);
  const asked = steps[Number(place.get("step")) - 1];
  const first = asked ?? steps.find((step) => step.status === "fail") ?? steps.findLast((step) => step.keyword);
  let at = first ? steps.indexOf(first) : 0;
  let tab = Math.max(
    0,
    tabs.findIndex(({ id }) => id === place.get("tab")),
  );

  const rows = steps.map((step, i) => button(() => go(i, tab), `row step ${step.status}`, ...stepCells(step)));
  const spans = steps.map((step, i) => timelineSpan(step, i, () => go(i, tab)));
  const tabButtons = tabs.map(({ title, count }, i) =>
    button(() => go(at, i), "tab", title, Boolean(count) && h("span", "count", `${count}`)),
  );
  const [screen, panel] = [h("div", "screen"), h("div", "panel")];

  function draw() {
    const step = steps[at];
    if (!step) return;
    for (const [buttons, chosen] of /** @type {const} */ ([
      [rows, at],
      [spans, at],
      [tabButtons, tab],
    ])) {
      for (const [i, each] of buttons.entries()) each.ariaCurrent = `${i === chosen}`;
    }
    screen.replaceChildren(picture(trace, step));
    const content = tabs[tab]?.draw(step) ?? [];
    panel.replaceChildren(...(content.length > 0 ? content : [h("p", "empty", "Nothing here.")]));
    requestAnimationFrame(reveal);
  }

  /** Scrolls the lists, and never the page, to the step and to what happened in it. */
  function reveal() {
    const row = rows[at];
    row?.parentElement?.scrollTo({ top: row.offsetTop - row.parentElement.clientHeight / 2 });
    const current = panel.querySelector(".during");
    if (current instanceof HTMLElement) panel.scrollTop = current.offsetTop;
  }

  /** @type {(step: number, newTab: number) => void} */
  function go(step, newTab) {
    if (!steps[step]) return;
    [at, tab] = [step, newTab % tabs.length];
    history.replaceState(null, "", hashOf({ scenario: scenario.id, step: `${at + 1}`, tab: tabs[tab]?.id ?? "" }));
    draw();
  }

  draw();
  const element = h(
    "div",
    "player",
    h("div", "timeline", ...spans),
    h("div", "card steps", ...rows),
    h("div", "stage", screen, h("div", "card", h("div", "tabs", ...tabButtons), panel)),
  );
  const [forward, backward] = [() => go(at + 1, tab), () => go(at - 1, tab)];
  return {
    element,
    keys: { j: forward, ArrowRight: forward, k: backward, ArrowLeft: backward, t: () => go(at, tab + 1) },
  };
}

/** @param {Step} step */
function stepCells(step) {
  return [
    mark(step.status),
    h("span", "grow", h("b", "", step.keyword), step.text, step.argument && h("span", "argument", step.argument)),
    h("span", "amount", step.status !== "skipped" && duration(step.end - step.start)),
  ];
}

/**
 * @param {Step} step
 * @param {number} index
 * @param {() => void} choose
 */
function timelineSpan(step, index, choose) {
  const span = button(choose, `span ${step.status}`, `${index + 1}`);
  span.title = `${step.keyword}${step.text} (${duration(step.start)} to ${duration(step.end)})`;
  span.tabIndex = -1;
  span.style.flexGrow = `${step.end - step.start}`;
  return span;
}

/**
 * As an image, an SVG can run nothing and load nothing, whoever wrote it.
 * @param {Trace} trace
 * @param {Step} step
 */
function picture(trace, step) {
  const screen = trace.screens?.[step.screen];
  if (!screen) return h("p", "empty", step.status === "skipped" ? "This step did not run." : "No editor is running.");
  return Object.assign(h("img", ""), { src: `data:image/svg+xml,${encodeURIComponent(screen.svg)}`, alt: screen.text });
}
