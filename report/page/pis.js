import { h, link, mark } from "./dom.js";
import { placeOf } from "./links.js";
import { pis, scenarios, titleOf } from "./run.js";

const onEachPi = Map.groupBy(scenarios, ({ id }) => id);

/**
 * The same round of a scenario on each Pi, in the order of the columns.
 * @param {Scenario} scenario
 */
export function counterparts({ id }) {
  return pis.flatMap((name) => onEachPi.get(id)?.find(({ pi }) => pi === name) ?? []);
}

/** Heads the columns. A run with one Pi has none. */
export function piHeading() {
  const cells = pis.map((pi) => h("span", "pi", `Pi ${pi}`));
  return pis.length > 0 ? [h("div", "row heading", h("span", "grow"), ...cells)] : [];
}

/**
 * @param {Tally[]} tallies
 * @param {number} total
 */
export function tallyCells(tallies, total) {
  return tallies.map(({ status, passed }) => h("span", "pi", mark(status), `${passed}/${total}`));
}

/**
 * Gives each scenario one row, with a link to it on each Pi.
 * @param {Scenario[]} some
 * @param {string} filter
 * @param {(scenario: Scenario, cell: HTMLElement) => HTMLElement} keyed
 */
export function comparedRows(some, filter, keyed) {
  return [...new Map(some.map((scenario) => [scenario.id, scenario])).values()].map((scenario) => {
    const { name, round, location } = scenario;
    const cells = counterparts(scenario).map((each) => {
      const cell = Object.assign(link(placeOf(each, filter), "pi", mark(each.status)), {
        ariaLabel: `${each.title}: ${each.status}`,
      });
      return keyed(each, cell);
    });
    const label = h("span", "grow", h("span", "name", titleOf({ name, round })), h("span", "where", location));
    return h("div", "row compared", label, ...cells);
  });
}
