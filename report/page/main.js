import { showAddress } from "./dom.js";
import { destinationOf } from "./links.js";
import { storeListStates } from "./memory.js";
import { overview } from "./overview.js";
import { scenarioView } from "./scenario.js";

/** @type {View | undefined} */
let view;

/** Shows what the address names, so that every view has a link and the Back button works. */
async function route() {
  view?.save?.();
  const hash = location.hash;
  const place = new URLSearchParams(hash.slice(1));
  const destination = destinationOf(place);
  const { scenario, note } = destination;
  const next = scenario ? await scenarioView(scenario, place, note) : overview(place, destination);
  if (hash !== location.hash) return;
  view = next;
  document.title = `${view.title} · pivi-e2e`;
  document.body.replaceChildren(view.element);
  scrollTo(0, 0);
  view.restore?.();
  if (view.place) showAddress(view.place);
}

// The browser would scroll the view that is being left, since the next is drawn later.
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("pagehide", () => {
  view?.save?.();
  storeListStates();
});
addEventListener("keydown", (event) => {
  const action = view?.keys[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  action();
});
route();
