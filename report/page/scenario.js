import { tabsOf } from "./details.js";
import { button, duration, h, keyHints, link, mark, notice, showAddress } from "./dom.js";
import { failure } from "./failure.js";
import { placeOf, placeOfList } from "./links.js";
import { listing } from "./listing.js";
import { counterparts } from "./pis.js";
import { unpack } from "./run.js";
import { screenViewer } from "./screen.js";

/**
 * @param {Scenario} scenario
 * @param {URLSearchParams} place
 * @param {string} [note] How the scenario differs from the one that the link was made for.
 * @returns {Promise<View>}
 */
export async function scenarioView(scenario, place, note) {
  const filter = place.get("filter") ?? "";
  const trace = await unpack(scenario).catch(() => null);
  const player = trace && play(scenario, trace, place);
  const { inOrder, filtered } = listing(filter);
  const index = inOrder.indexOf(scenario);
  /** @type {(by: number, label: string) => HTMLAnchorElement | undefined} */
  const neighbour = (by, label) => {
    const other = inOrder[index + by];
    return other && link(placeOf(other, filter), "control", label);
  };
  const [back, previous, next] = [
    link(placeOfList(filter), "control", filtered ? "← Filtered list" : "← All scenarios"),
    neighbour(-1, "Previous"),
    neighbour(1, "Next"),
  ];
  const position = index >= 0 && `${index + 1} of ${inOrder.length}${filtered ? ` that match “${filter}”` : ""}`;
  const facts = [scenario.location, duration(scenario.duration_ms), ...(scenario.tags ?? [])];
  const onPis = counterparts(scenario).map((each) =>
    Object.assign(link(placeOf(each, filter), "control", mark(each.status), `Pi ${each.pi}`), {
      ariaCurrent: `${each === scenario}`,
    }),
  );
  const element = h(
    "main",
    player?.wide ? "scenario wide" : "scenario",
    h("nav", "", back, h("span", "grow position", position), previous, next),
    note && notice(note),
    h("header", "", h("h1", "", mark(scenario.status), scenario.title), h("p", "quiet", facts.join(" · "))),
    onPis.length > 0 && h("div", "on-pis", ...onPis),
    failure(scenario, player?.linkToStepOf ?? (({ step }) => Boolean(step) && h("p", "culprit", `In step ${step}`))),
    player?.element ?? h("p", "empty", "There is no trace of this scenario."),
    keyHints([
      ["j k", "step"],
      ["t", "tab"],
      ["z", "fit the screen"],
      ["n p", "scenario"],
      ["Esc", "the list"],
    ]),
  );
  const keys = { ...player?.keys, n: () => next?.click(), p: () => previous?.click(), Escape: () => back.click() };
  const within = Object.fromEntries([...place].filter(([key]) => key === "step" || key === "tab"));
  return { title: scenario.title, element, keys, place: placeOf(scenario, filter, within) };
}

/**
 * The index of a violation's step. One that has none belongs to the take-down, which is last.
 * @param {Violation} violation
 * @param {Step[]} steps
 */
function stepIndexOf({ step = 0 }, steps) {
  return steps[step - 1]?.keyword ? step - 1 : steps.findIndex(({ keyword }) => !keyword);
}

/**
 * A step in which a guard was broken has failed. The take-down fails only for the violations that have no step.
 * @param {Step[]} steps
 * @param {Violation[]} violations
 */
function withViolations(steps, violations) {
  const brokenAt = Map.groupBy(violations, (violation) => stepIndexOf(violation, steps));
  return steps.map((step, i) => {
    const guards = [...new Set(brokenAt.get(i)?.map(({ guard }) => guard))];
    const unbroken = !step.keyword && violations.length > 0 ? "pass" : step.status;
    return { ...step, guards, status: guards.length > 0 ? "fail" : unbroken };
  });
}

/**
 * Shows a trace at one step: at first the one that failed, or else the first that broke a guard.
 * @param {Scenario} scenario
 * @param {Trace} trace
 * @param {URLSearchParams} place
 */
function play(scenario, trace, place) {
  const steps = withViolations(trace.steps, scenario.violations);
  const tabs = tabsOf(trace);
  const first =
    steps[Number(place.get("step")) - 1] ??
    steps[trace.steps.findLastIndex((step) => step.keyword && step.status === "fail")] ??
    steps.find((step) => step.status === "fail") ??
    steps.findLast((step) => step.keyword);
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
  const [screen, panel] = [screenViewer(trace), h("div", "panel")];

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
    screen.show(step);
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
    showAddress(placeAt(at));
    draw();
  }

  /** @param {number} step */
  function placeAt(step) {
    return placeOf(scenario, place.get("filter") ?? "", { step: `${step + 1}`, tab: tabs[tab]?.id ?? "" });
  }

  /** @param {Violation} violation */
  function linkToStepOf(violation) {
    const index = stepIndexOf(violation, steps);
    const step = steps[index];
    if (!step) return null;
    const text = step.keyword ? `In step ${index + 1}: ${step.keyword}${step.text}` : "Found at the take-down";
    const anchor = link(placeAt(index), "", text);
    // Like any other choice of a step, it adds nothing to the history.
    anchor.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(index, tab);
      element.scrollIntoView();
    });
    return h("p", "culprit", anchor, step.location && h("span", "where", step.location));
  }

  draw();
  const element = h(
    "div",
    "player",
    h("div", "timeline", ...spans),
    h("div", "card steps", ...rows),
    screen.element,
    h("div", "card details", h("div", "tabs", ...tabButtons), panel),
  );
  const [forward, backward, nextTab] = [() => go(at + 1, tab), () => go(at - 1, tab), () => go(at, tab + 1)];
  return {
    element,
    wide: screen.wide,
    linkToStepOf,
    keys: { j: forward, ArrowRight: forward, k: backward, ArrowLeft: backward, t: nextTab, z: screen.toggleFit },
  };
}

/** @param {Step & {guards: string[]}} step */
function stepCells(step) {
  const argument = step.argument && h("span", "argument", step.argument);
  const guards = step.guards.map((guard) => h("span", "reason", `Broke the ${guard} guard`));
  return [
    mark(step.status),
    h("span", "grow", h("b", "", step.keyword), step.text, argument, ...guards),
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
