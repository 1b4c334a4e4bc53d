/**
 * Makes an element. This is the one way that text enters the page, and it enters as a text node.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function h(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const child of children) {
    if (child) element.append(typeof child === "string" ? printable(child) : child);
  }
  return element;
}

/**
 * Spells out the characters that are invisible, or that would reorder the text around them.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/**
 * @param {Record<string, string>} place
 * @param {string} classes
 * @param {Child[]} children
 */
export function link(place, classes, ...children) {
  return Object.assign(h("a", classes, ...children), { href: hashOf(place) });
}

/**
 * @param {() => void} onclick
 * @param {string} classes
 * @param {Child[]} children
 */
export function button(onclick, classes, ...children) {
  return Object.assign(h("button", classes, ...children), { type: "button", onclick });
}

/**
 * Makes a fold whose content is built when it first opens.
 * @param {string} classes
 * @param {HTMLElement} summary
 * @param {() => Node[]} content
 * @param {boolean} open
 */
export function fold(classes, summary, content, open) {
  const details = h("details", classes, summary);
  if (open) {
    details.open = true;
    details.append(...content());
  } else {
    details.addEventListener("toggle", () => details.append(...content()), { once: true });
  }
  return details;
}

/** @param {Record<string, string>} place */
export function hashOf(place) {
  return `#${new URLSearchParams(place)}`.replaceAll("%2F", "/").replaceAll("%3A", ":");
}

/**
 * Changes the address, and adds nothing to the history.
 * @param {Record<string, string>} place
 */
export function showAddress(place) {
  if (hashOf(place) !== location.hash) history.replaceState(null, "", hashOf(place));
}

/**
 * Shows a status by shape as well as by colour.
 * @param {string} status
 */
export function mark(status) {
  const glyph = { pass: "✓", fail: "✕", partial: "◐" }[status] ?? "–";
  return Object.assign(h("span", `mark ${status}`, glyph), { role: "img", ariaLabel: status, title: status });
}

/** @param {string} text */
export function notice(text) {
  return Object.assign(h("p", "caveat", text), { role: "status" });
}

/** @param {number} ms */
export function duration(ms) {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** @param {[key: string, meaning: string][]} keys */
export function keyHints(keys) {
  return h("footer", "hints", ...keys.map(([key, meaning]) => h("span", "", h("kbd", "", key), meaning)));
}
