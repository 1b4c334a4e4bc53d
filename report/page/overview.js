import { banner, verdict } from "./banner.js";
import { duration, fold, h, hashOf, keyHints, link, mark, notice, showAddress } from "./dom.js";
import { placeOf, placeOfList } from "./links.js";
import { listing } from "./listing.js";
import { listState } from "./memory.js";
import { comparedRows, piHeading, tallyCells } from "./pis.js";
import { pis, result, scenarios, violationLine } from "./run.js";

/**
 * @param {URLSearchParams} place
 * @param {import("./links.js").Destination} missed What became of a link that led to no scenario.
 * @returns {View}
 */
export function overview(place, missed) {
  const lists = h("div", "");
  const filter = Object.assign(keyed("filter", h("input", "filter")), {
    type: "search",
    placeholder: "Filter by name, goal, file, tag, status or error",
    ariaLabel: "Filter",
    value: place.get("filter") ?? "",
  });
  let state = listState(filter.value);
  const show = () => lists.replaceChildren(...sections(filter.value));
  filter.addEventListener("input", () => {
    save();
    state = listState(filter.value);
    showAddress(placeOfList(filter.value));
    show();
  });
  filter.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    lists.querySelector("a")?.focus();
  });
  show();
  const hints = keyHints([
    ["/", "filter"],
    ["n", "first scenario"],
  ]);
  const candidates = (missed.candidates ?? []).map((each) => scenarioRow("nearby", each, filter.value));
  const lost = missed.note && h("div", "missed", notice(missed.note), ...section("It may be one of these", candidates));
  const element = h("main", "overview", banner(), lost, filter, lists, hints);

  function openFirst() {
    const [first] = listing(filter.value).inOrder;
    if (first) location.hash = hashOf(placeOf(first, filter.value));
  }

  function save() {
    for (const summary of lists.querySelectorAll("summary")) {
      state.folds[summary.dataset.key ?? ""] = summary.matches("[open] > *");
    }
    state.scroll = scrollY;
    state.focus = document.activeElement?.getAttribute("data-key") ?? "";
  }

  function restore() {
    const focused = element.querySelector(`[data-key="${CSS.escape(state.focus)}"]`);
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    scrollTo(0, state.scroll);
  }

  const keys = { "/": () => filter.focus(), n: openFirst };
  // The word about a link is at the top, and must be seen.
  return { title: verdict().title, element, keys, save, ...(!lost && { restore }) };
}

/**
 * Names an element, so that the focus can return to it in a list that is drawn afresh.
 * @template {HTMLElement} Focusable
 * @param {string} key
 * @param {Focusable} element
 */
function keyed(key, element) {
  element.dataset.key = key;
  return element;
}

/** @param {string} filter */
function sections(filter) {
  const { filtered, failures, goals, features, idle, inOrder } = listing(filter);
  if (filtered && inOrder.length + idle.length === 0) return [h("p", "empty", "No scenario matches.")];
  /** @param {import("./listing.js").Group[]} groups */
  const rows = (groups) => headed(groups.map((group) => groupRow(group, filter, filtered || groups.length === 1)));
  const differing = failures.filter((scenario) => scenario.passes_on);
  const idleSummary = h("summary", "", `Goals not run${result.shard ? " in this shard" : ""}: ${idle.length}`);
  return [
    ...(filtered ? [h("p", "matched", `${inOrder.length} of ${scenarios.length} scenarios`)] : []),
    ...section("Passes on one Pi and fails on another", headed(scenarioRows("differences", differing, filter))),
    ...section(
      "Failures",
      failures.map((scenario) => failureRow(scenario, filter)),
    ),
    ...section("Goals", rows(goals)),
    ...section("Features", rows(features)),
    ...(idle.length > 0
      ? [lastingFold("idle", keyed("idle", idleSummary), () => [h("div", "card", ...rows(idle))], filter, filtered)]
      : []),
  ];
}

/** @param {HTMLElement[]} rows */
const headed = (rows) => (rows.length > 0 ? [...piHeading(), ...rows] : []);

/**
 * @param {string} title
 * @param {HTMLElement[]} rows
 */
function section(title, rows) {
  return rows.length > 0 ? [h("section", "", h("h2", "", title), h("div", "card", ...rows))] : [];
}

/**
 * Makes a fold that is open or shut as it was last left under this filter. Its summary has a key.
 * @param {string} classes
 * @param {HTMLElement} summary
 * @param {() => Node[]} content
 * @param {string} filter
 * @param {boolean} openAtFirst
 */
function lastingFold(classes, summary, content, filter, openAtFirst) {
  return fold(classes, summary, content, listState(filter).folds[summary.dataset.key ?? ""] ?? openAtFirst);
}

/**
 * @param {import("./listing.js").Group} group
 * @param {string} filter
 * @param {boolean} open
 */
function groupRow(group, filter, open) {
  const key = `group ${group.label} ${group.title}`;
  const summary = h(
    "summary",
    "row",
    mark(group.status),
    h("span", "grow", group.label && h("span", "number", group.label), h("b", "", group.title)),
    pis.length === 0 && h("span", "amount", `${group.passed}/${group.total}`),
    h("span", "amount", group.members.length > 0 && duration(group.duration_ms)),
    ...tallyCells(group.pis ?? [], group.total),
  );
  const boundary = group.boundary ? [h("p", "boundary", h("b", "", "Not proved: "), group.boundary)] : [];
  const content = () => [...scenarioRows(key, group.members, filter), ...boundary];
  return lastingFold("group", keyed(key, summary), content, filter, open);
}

/**
 * @param {string} within
 * @param {Scenario[]} some
 * @param {string} filter
 */
function scenarioRows(within, some, filter) {
  if (pis.length === 0) return some.map((scenario) => scenarioRow(within, scenario, filter));
  return comparedRows(some, filter, (scenario, cell) => keyed(keyOf(within, scenario), cell));
}

/** @type {(within: string, scenario: Scenario) => string} */
const keyOf = (within, { id, pi }) => [within, id, pi].filter(Boolean).join(" ");

/**
 * @param {string} within A scenario can have a row in several parts of the list.
 * @param {Scenario} scenario
 * @param {string} filter
 * @param {Child[]} below
 */
function scenarioRow(within, scenario, filter, ...below) {
  const row = link(
    placeOf(scenario, filter),
    "row",
    mark(scenario.status),
    h("span", "grow", h("span", "name", scenario.title), h("span", "where", scenario.location), ...below),
    h("span", "amount", duration(scenario.duration_ms)),
  );
  return keyed(keyOf(within, scenario), row);
}

/**
 * @param {Scenario} scenario
 * @param {string} filter
 */
function failureRow(scenario, filter) {
  const reasons = [scenario.error, ...scenario.violations.map(violationLine)].filter(Boolean).slice(0, 3);
  const lines = reasons.map((reason) => h("span", "reason", reason.split("\n", 1)[0]));
  return scenarioRow("failures", scenario, filter, ...lines);
}
