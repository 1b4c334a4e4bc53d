import { duration, fold, h, hashOf, keyHints, link, mark } from "./dom.js";
import { failuresFirst, result, scenarios } from "./run.js";

/** @typedef {Omit<Goal, "number"> & {label: string, members: Scenario[]}} Group */

/**
 * @param {URLSearchParams} place
 * @returns {View}
 */
export function overview(place) {
  const lists = h("div", "");
  const filter = Object.assign(h("input", "filter"), {
    type: "search",
    placeholder: "Filter by name, file, tag, status or error",
    ariaLabel: "Filter",
    value: place.get("filter") ?? "",
  });
  const show = () => lists.replaceChildren(...sections(filter.value));
  filter.addEventListener("input", () => {
    history.replaceState(null, "", hashOf(filter.value ? { filter: filter.value } : {}));
    show();
  });
  show();
  const hints = keyHints([
    ["/", "filter"],
    ["n", "first scenario"],
  ]);
  return {
    title: verdict(),
    element: h("main", "overview", banner(), filter, lists, hints),
    keys: { "/": () => filter.focus(), n: () => lists.querySelector("a")?.click() },
  };
}

function verdict() {
  if (result.interrupted) return "Interrupted";
  return result.verdict === "pass" ? "Passed" : "Failed";
}

function banner() {
  /** @param {string} status */
  const count = (status) => scenarios.filter((scenario) => scenario.status === status).length;
  /** @type {(value: number, label: string, status: string) => Child} */
  const figure = (value, label, status) => value > 0 && h("div", `figure ${status}`, h("b", "", `${value}`), label);
  const versions = Object.entries(result.versions ?? {}).map(([name, version]) => `${name} ${version}`);
  const violations = result.violations.length;
  return h(
    "header",
    "banner",
    h("div", "", h("h1", "", mark(result.verdict), verdict()), h("p", "quiet", ["pivi-e2e", ...versions].join(" · "))),
    h(
      "div",
      "figures",
      figure(count("fail"), "failed", "fail"),
      figure(violations, violations === 1 ? "violation" : "violations", "fail"),
      figure(count("pass"), "passed", "pass"),
      figure(count("skipped"), "skipped", ""),
      h("div", "figure", h("b", "", duration(result.duration_ms)), "in all"),
    ),
  );
}

/** @param {string} query */
function sections(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {Scenario} scenario */
  const matches = (scenario) => {
    const { name, location, tags, status, error, violations } = scenario;
    const text = [name, location, tags, status, error, violations.map(violationLine)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const chosen = new Set(scenarios.filter(matches));
  if (chosen.size === 0 && words.length > 0) return [h("p", "empty", "No scenario matches.")];
  /** @param {Group[]} groups */
  const rows = (groups) =>
    groups
      .map((group) => ({ ...group, members: group.members.filter((member) => chosen.has(member)) }))
      .filter((group) => words.length === 0 || group.members.length > 0)
      .sort(failuresFirst)
      .map((group) => groupRow(group, words.length > 0 || groups.length === 1));
  const goals = goalGroups();
  const notRun = rows(goals.filter((goal) => goal.members.length === 0));
  const idle = fold(
    "idle",
    h("summary", "", `Goals not run: ${notRun.length}`),
    () => [h("div", "card", ...notRun)],
    false,
  );
  return [
    ...section("Failures", [...chosen].filter((scenario) => scenario.status === "fail").map(failureRow)),
    ...section("Goals", rows(goals.filter((goal) => goal.members.length > 0))),
    ...section("Features", rows(featureGroups())),
    ...(notRun.length > 0 ? [idle] : []),
  ];
}

/**
 * @param {string} title
 * @param {HTMLElement[]} rows
 */
function section(title, rows) {
  return rows.length > 0 ? [h("section", "", h("h2", "", title), h("div", "card", ...rows))] : [];
}

/** @returns {Group[]} */
function goalGroups() {
  return result.goals.map((goal) => ({
    ...goal,
    label: `${goal.number}`,
    members: scenarios.filter((scenario) => scenario.goals?.includes(goal.number)),
  }));
}

/**
 * The scenarios that no goal has, by file.
 * @returns {Group[]}
 */
function featureGroups() {
  const loose = scenarios.filter((scenario) => !result.goals.some((goal) => scenario.goals?.includes(goal.number)));
  return [...Map.groupBy(loose, (scenario) => scenario.location.replace(/:\d+$/, ""))].map(([title, members]) => {
    const passed = members.filter((member) => member.status === "pass").length;
    const unfailed = passed === members.length ? "pass" : "partial";
    const status = members.some((member) => member.status === "fail") ? "fail" : unfailed;
    const duration_ms = members.reduce((sum, member) => sum + member.duration_ms, 0);
    return { label: "", title, status, boundary: "", total: members.length, passed, duration_ms, members };
  });
}

/**
 * @param {Group} group
 * @param {boolean} open
 */
function groupRow(group, open) {
  const summary = h(
    "summary",
    "row",
    mark(group.status),
    h("span", "grow", group.label && h("span", "number", group.label), h("b", "", group.title)),
    h("span", "amount", `${group.passed}/${group.total}`),
    h("span", "amount", group.members.length > 0 && duration(group.duration_ms)),
  );
  const boundary = group.boundary ? [h("p", "boundary", h("b", "", "Not proved: "), group.boundary)] : [];
  return fold("group", summary, () => [...group.members.map((member) => scenarioRow(member)), ...boundary], open);
}

/**
 * @param {Scenario} scenario
 * @param {Child[]} below
 */
function scenarioRow(scenario, ...below) {
  return link(
    { scenario: scenario.id },
    "row",
    mark(scenario.status),
    h("span", "grow", h("span", "name", scenario.name), h("span", "where", scenario.location), ...below),
    h("span", "amount", duration(scenario.duration_ms)),
  );
}

/** @param {Scenario} scenario */
function failureRow(scenario) {
  const reasons = [scenario.error, ...scenario.violations.map(violationLine)].filter(Boolean).slice(0, 3);
  return scenarioRow(scenario, ...reasons.map((reason) => h("span", "reason", reason.split("\n", 1)[0])));
}

/** @param {Violation} violation */
function violationLine(violation) {
  return `${violation.guard} guard: ${violation.detail}`;
}
