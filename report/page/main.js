import { overview } from "./overview.js";
import { scenarios } from "./run.js";
import { scenarioView } from "./scenario.js";

/** @type {View | undefined} */
let view;

/** Shows what the address names, so that every view has a link and the Back button works. */
async function route() {
  const hash = location.hash;
  const place = new URLSearchParams(hash.slice(1));
  const scenario = scenarios.find((each) => each.id === place.get("scenario"));
  const next = scenario ? await scenarioView(scenario, place) : overview(place);
  if (hash !== location.hash) return;
  view = next;
  document.title = `${view.title} · pivi-e2e`;
  document.body.replaceChildren(view.element);
  scrollTo(0, 0);
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  const action = view?.keys[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  action();
});
route();
