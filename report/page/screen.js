import { button, h } from "./dom.js";

/** A screen's letters are 15 pixels high, and hard to read below 12. */
const leastScale = 0.8;
/** A screen of more pixels than this does not fit beside the steps. It is about 125 columns. */
const widestBesideSteps = 1150;

/**
 * Shows the screen at a step. One that is too wide scrolls, unless the reader asks to see all of it.
 * @param {Trace} trace
 */
export function screenViewer(trace) {
  const [frame, caption] = [h("div", "screen"), h("span", "grow caption")];
  const zoom = button(toggleFit, "control", "Fit to window");
  zoom.ariaPressed = "false";
  const element = h("div", "card viewer", h("div", "bar", caption, zoom), frame);
  frame.tabIndex = 0;
  // The arrows scroll a screen that has the focus, and elsewhere choose a step.
  frame.addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow") && frame.scrollWidth > frame.clientWidth) event.stopPropagation();
  });

  function toggleFit() {
    zoom.ariaPressed = `${frame.classList.toggle("fit")}`;
  }

  /** @param {Step} step */
  function show(step) {
    caption.replaceChildren(h("span", "", h("b", "", step.keyword), step.text));
    frame.replaceChildren(picture(trace, step));
  }

  const wide = (trace.screens ?? []).some(({ svg }) => sizeOf(svg).width > widestBesideSteps);
  return { element, wide, show, toggleFit };
}

/** @param {string} svg */
function sizeOf(svg) {
  const [, width = 0, height = 0] = /^<svg [^>]*?width="(\d+)" height="(\d+)"/.exec(svg) ?? [];
  return { width: Number(width), height: Number(height) };
}

/**
 * As an image, an SVG can run nothing and load nothing, whoever wrote it.
 * @param {Trace} trace
 * @param {Step} step
 */
function picture(trace, step) {
  const screen = trace.screens?.[step.screen];
  if (!screen) return h("p", "empty", step.status === "skipped" ? "This step did not run." : "No editor is running.");
  // With its size known before it loads, the frame keeps its scroll from step to step.
  const size = sizeOf(screen.svg);
  const src = `data:image/svg+xml,${encodeURIComponent(screen.svg)}`;
  const image = Object.assign(h("img", ""), { ...size, src, alt: screen.text });
  image.style.setProperty("--readable-width", `${Math.ceil(size.width * leastScale)}px`);
  return image;
}
