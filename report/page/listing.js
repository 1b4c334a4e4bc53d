import { matcher, searchable } from "./filter.js";
import { failuresFirst, pis, result, scenarios, violationLine } from "./run.js";

/** @typedef {Omit<Goal, "number"> & {label: string, members: Scenario[]}} Group */

/** @type {Group[]} */
const goalGroups = result.goals.map((goal) => ({
  ...goal,
  label: `${goal.number}`,
  members: scenarios.filter((scenario) => scenario.goals?.includes(goal.number)),
}));

/** @param {Scenario} scenario */
const goalsOf = (scenario) => goalGroups.filter(({ label }) => scenario.goals?.includes(Number(label)));

/**
 * The scenarios that no goal has, by file.
 * @type {Group[]}
 */
const featureGroups = [
  ...Map.groupBy(
    scenarios.filter((scenario) => goalsOf(scenario).length === 0),
    ({ file }) => file,
  ),
].map(([title, members]) => {
  const duration_ms = members.reduce((sum, member) => sum + member.duration_ms, 0);
  const tallies = pis.map((name) => fileTally(members.filter(({ pi }) => pi === name)));
  const total = members.length / Math.max(pis.length, 1);
  return { label: "", title, ...fileTally(members), boundary: "", total, duration_ms, pis: tallies, members };
});

/** @param {Scenario[]} members */
function fileTally(members) {
  const passed = members.filter((member) => member.status === "pass").length;
  return { status: fileStatus(members, passed), passed };
}

/**
 * @param {Scenario[]} members
 * @param {number} passed
 */
function fileStatus(members, passed) {
  if (members.some((member) => member.status === "fail")) return "fail";
  if (passed === 0) return "not run";
  // Other shards may have more of the file.
  return passed < members.length || (result.shard?.count ?? 1) > 1 ? "partial" : "pass";
}

/** @param {Group} goal */
const goalDetails = ({ label, title, boundary }) => [`goal ${label} ${title}`, boundary && `Not proved: ${boundary}`];

/** @param {Scenario} scenario */
function scenarioSubject(scenario) {
  const { title, location, tags, status, error, violations, evidence } = scenario;
  const goals = goalsOf(scenario);
  const groups = goals.length > 0 ? goals : featureGroups.filter((group) => group.title === scenario.file);
  return searchable({
    titles: [title, ...goals.map((goal) => goal.title)],
    details: [
      location,
      error,
      evidence?.step,
      evidence?.step_location,
      evidence?.pi_stderr,
      ...(evidence?.clues ?? []).map(({ label, text }) => `${label} ${text}`),
      ...violations.map(violationLine),
      ...goals.flatMap(goalDetails),
    ],
    tags: tags ?? [],
    states: [
      status,
      ...(status === "skipped" ? ["not run"] : []),
      ...(violations.length > 0 ? ["violation"] : []),
      ...(groups.some((group) => group.status === "partial") ? ["partial"] : []),
    ],
  });
}

/** @param {Group} goal */
function goalSubject(goal) {
  const tags = [`@goal-${goal.label}`];
  return searchable({ titles: [goal.title], details: goalDetails(goal), tags, states: [goal.status] });
}

/**
 * Filled at the first filter, which keeps a large run quick to open.
 * @type {Map<Scenario, import("./filter.js").Searchable>}
 */
const subjects = new Map();

/**
 * What the list holds under a filter. `inOrder` has each scenario once, where the list first shows it.
 * @param {string} filter
 */
export function listing(filter) {
  const [filtered, matches] = [filter.trim() !== "", matcher(filter)];
  /** @param {Scenario} scenario */
  const kept = (scenario) => {
    const subject = subjects.get(scenario) ?? scenarioSubject(scenario);
    subjects.set(scenario, subject);
    return matches(subject);
  };
  const chosen = new Set(filtered ? scenarios.filter(kept) : scenarios);
  /** @param {Group[]} groups */
  const narrow = (groups) =>
    groups
      .map((group) => ({ ...group, members: group.members.filter((member) => chosen.has(member)) }))
      .filter((group) => group.members.length > 0)
      .sort(failuresFirst);
  const failures = [...chosen].filter((scenario) => scenario.status === "fail");
  const [goals, features] = [narrow(goalGroups), narrow(featureGroups)];
  const idle = goalGroups.filter((goal) => goal.members.length === 0 && matches(goalSubject(goal)));
  const inOrder = [...new Set([...failures, ...[...goals, ...features].flatMap((group) => group.members)])];
  return { filtered, failures, goals, features, idle, inOrder };
}
