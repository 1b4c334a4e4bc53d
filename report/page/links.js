import { partsOf, result, scenarios } from "./run.js";

/** @typedef {{scenario?: Scenario, note?: string, candidates?: Scenario[]}} Destination */
/** @typedef {{id: string, file: string, line: number, round: number, pi: string | null, name: string | null, digest: string | null}} Sought */

/** How far a scenario may be from a link that has only a line, and still be taken for the one meant. */
const maxDrift = 3;
const maxCandidates = 5;

/** @param {string} filter */
export function placeOfList(filter) {
  return /** @type {Record<string, string>} */ (filter ? { filter } : {});
}

/**
 * Lines move, so a link also has the scenario's name and a digest of its steps.
 * @param {Scenario} scenario
 * @param {string} filter
 * @param {Record<string, string>} within
 * @returns {Record<string, string>}
 */
export function placeOf({ id, pi, name, digest }, filter, within = {}) {
  return { scenario: id, ...(pi && { pi }), ...within, name, ...(digest && { digest }), ...placeOfList(filter) };
}

/**
 * Finds the scenario that an address names. The note tells of any doubt, or that there is none to open.
 * @param {URLSearchParams} place
 * @returns {Destination}
 */
export function destinationOf(place) {
  const id = place.get("scenario");
  if (id === null) return {};
  const sought = { id, ...partsOf(id), pi: place.get("pi"), name: place.get("name"), digest: place.get("digest") };
  const neighbours = nearestFirst(
    scenarios.filter(({ file }) => file === sought.file),
    sought,
  );
  const alike = sought.name === null ? [] : mostAlike(sought);
  const scenario = sought.name === null ? byLine(neighbours, sought) : soleNearest(alike, sought);
  if (scenario) return { scenario, note: difference(scenario, sought) };
  const what = sought.name === null ? id : `“${sought.name}” at ${id}`;
  const elsewhere = result.shard ? " It may be in another shard." : "";
  return {
    note: `The link is to ${what}, which was not found in this report.${elsewhere}`,
    candidates: (alike.length > 0 ? alike : neighbours).slice(0, maxCandidates),
  };
}

/**
 * Orders by distance from the link's line. Of a repeated scenario it keeps the link's Pi and round, or else the first listed.
 * @param {Scenario[]} some
 * @param {Sought} sought
 */
function nearestFirst(some, sought) {
  return [...Map.groupBy(some, ({ location }) => location).values()]
    .map((all) => (all.some(({ pi }) => pi === sought.pi) ? all.filter(({ pi }) => pi === sought.pi) : all))
    .flatMap((rounds) => rounds.find(({ round }) => round === sought.round) ?? rounds.slice(0, 1))
    .sort((a, b) => drift(a, sought) - drift(b, sought));
}

/** @type {(scenario: Scenario | undefined, sought: Sought) => number} */
const drift = (scenario, sought) => (scenario ? Math.abs(scenario.line - sought.line) : Infinity);

/** @type {(ordered: Scenario[], sought: Sought) => Scenario | undefined} */
const soleNearest = ([first, second], sought) => (drift(first, sought) < drift(second, sought) ? first : undefined);

/**
 * @param {Scenario[]} neighbours
 * @param {Sought} sought
 */
function byLine(neighbours, sought) {
  const [near, next] = [drift(neighbours[0], sought), drift(neighbours[1], sought)];
  const clear = near <= 1 || (near <= maxDrift && next > 2 * near);
  return clear ? soleNearest(neighbours, sought) : undefined;
}

/**
 * The scenarios that have kept all of the link's file, name and steps, or else two of them.
 * @param {Sought} sought
 */
function mostAlike(sought) {
  /** @type {("file" | "name" | "digest")[][]} */
  const likenesses = [
    ["file", "name", "digest"],
    ["file", "name"],
    ["name", "digest"],
    ["file", "digest"],
  ];
  const found = likenesses.map((keys) => scenarios.filter((each) => keys.every((key) => each[key] === sought[key])));
  return nearestFirst(found.find((some) => some.length > 0) ?? [], sought);
}

/**
 * @param {Scenario} scenario
 * @param {Sought} sought
 */
function difference(scenario, sought) {
  const moved = scenario.file !== sought.file || scenario.line !== sought.line;
  const changed = sought.digest && scenario.digest && sought.digest !== scenario.digest;
  return [
    moved && sought.name === null && `No scenario is at ${sought.id}. This is the nearest.`,
    moved && sought.name !== null && `The link is to ${sought.id}. The scenario has moved.`,
    sought.name !== null && sought.name !== scenario.name && `The link names “${sought.name}”, with the same steps.`,
    changed && "Its steps are not those that the link was made for.",
    sought.round > 0 && sought.round !== scenario.round && `This report has no round ${sought.round} of it.`,
    sought.pi && sought.pi !== (scenario.pi ?? result.versions?.pi) && `This report has no Pi ${sought.pi}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
