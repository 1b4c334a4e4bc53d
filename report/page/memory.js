/** @typedef {{folds: Record<string, boolean>, scroll: number, focus: string}} ListState */

/**
 * How the list was left under each filter.
 * @type {Map<string, ListState>}
 */
const listStates = new Map(isReturnVisit() ? JSON.parse(tabStorage()?.getItem(location.pathname) ?? "[]") : []);

function isReturnVisit() {
  const [visit] = performance.getEntriesByType("navigation");
  return visit instanceof PerformanceNavigationTiming && visit.type !== "navigate";
}

function tabStorage() {
  try {
    return sessionStorage;
  } catch {
    return null; // CI services show an artifact in a sandbox, which has no storage.
  }
}

/** @param {string} filter */
export function listState(filter) {
  const state = listStates.get(filter) ?? { folds: {}, scroll: 0, focus: "" };
  listStates.set(filter, state);
  return state;
}

/** Keeps the states for a reload, or for Back from another page. */
export function storeListStates() {
  tabStorage()?.setItem(location.pathname, JSON.stringify([...listStates]));
}
