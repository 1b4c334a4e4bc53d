/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no #${id}.`);
  return found;
}

/** @param {string} id */
export const button = (id) => element(id, HTMLButtonElement);

/** @param {string} id @param {() => void} action */
export function onSubmit(id, action) {
  element(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** @param {string} id @param {string} text @param {"" | "good" | "bad" | "busy"} [tone] */
export function say(id, text, tone = "") {
  const output = element(id, HTMLOutputElement);
  output.textContent = text;
  output.dataset.tone = tone;
}
