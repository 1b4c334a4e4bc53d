/** @type {{result: Result, traces: (string | null)[]}} */
const stored = JSON.parse(document.getElementById("run")?.textContent ?? "");

export const result = stored.result;

/** @param {{location: string, round?: number}} attempt */
const idOf = ({ location, round }) => (round ? `${location}:${round}` : location);

const violationsAt = Map.groupBy(result.violations, idOf);

/**
 * Every scenario, failures first.
 * @type {Scenario[]}
 */
export const scenarios = (result.scenarios ?? [])
  .map((scenario, i) => {
    const id = idOf(scenario);
    const name = scenario.round ? `${scenario.name} (round ${scenario.round})` : scenario.name;
    const violations = violationsAt.get(id) ?? [];
    const status = violations.length > 0 ? "fail" : scenario.status;
    return { ...scenario, id, name, status, violations, packed: stored.traces[i] ?? null };
  })
  .sort(failuresFirst);

/**
 * @param {{status: string}} a
 * @param {{status: string}} b
 */
export function failuresFirst(a, b) {
  return Number(b.status === "fail") - Number(a.status === "fail");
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
