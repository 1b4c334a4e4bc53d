/** @type {{result: Result, traces: (string | null)[], digests: string[]}} */
const stored = JSON.parse(document.getElementById("run")?.textContent ?? "");

export const result = stored.result;

/** @param {{location: string, round?: number}} attempt */
const idOf = ({ location, round }) => (round ? `${location}:${round}` : location);

/** It is empty in a run with one Pi. */
export const pis = result.pis ?? [];

const violationsAt = Map.groupBy(result.violations, idOf);

/**
 * Every scenario, failures first, and of those the ones that pass on another Pi.
 * @type {Scenario[]}
 */
export const scenarios = (result.scenarios ?? [])
  .map((scenario, i) => {
    const id = idOf(scenario);
    const title = titleOf(scenario);
    const violations = violationsAt.get(id)?.filter(({ pi }) => pi === scenario.pi) ?? [];
    const status = violations.length > 0 ? "fail" : scenario.status;
    const [packed, digest] = [stored.traces[i] ?? null, stored.digests[i] ?? ""];
    return { ...scenario, ...partsOf(id), id, title, status, violations, packed, digest };
  })
  .sort((a, b) => failuresFirst(a, b) || Number(Boolean(b.passes_on)) - Number(Boolean(a.passes_on)));

/** @param {{name: string, round?: number | undefined, pi?: string}} attempt */
export function titleOf({ name, round, pi }) {
  const marks = [round && `round ${round}`, pi && `Pi ${pi}`].filter(Boolean);
  return marks.length > 0 ? `${name} (${marks.join(", ")})` : name;
}

/**
 * Splits FILE:LINE, or FILE:LINE:ROUND.
 * @param {string} id
 */
export function partsOf(id) {
  const [, file = id, line = 0, round = 0] = /^(.*?):(\d+)(?::(\d+))?$/s.exec(id) ?? [];
  return { file, line: Number(line), round: Number(round) };
}

/**
 * @param {{status: string}} a
 * @param {{status: string}} b
 */
export function failuresFirst(a, b) {
  return Number(b.status === "fail") - Number(a.status === "fail");
}

/** @param {Violation} violation */
export function violationLine({ guard, step, detail }) {
  return `${guard} guard${step ? `, step ${step}` : ""}: ${detail}`;
}

/**
 * A trace stays packed until its scenario is opened, which keeps a large run quick.
 * @param {Scenario} scenario
 * @returns {Promise<Trace | null>}
 */
export async function unpack(scenario) {
  if (!scenario.packed) return null;
  const bytes = Uint8Array.from(atob(scenario.packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
