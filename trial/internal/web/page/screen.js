// The terminal and its size.
import { button, element, onSubmit } from "./dom.js";
import { reflow } from "./reflow.js";

const columns = element("columns", HTMLInputElement);
const rows = element("rows", HTMLInputElement);
const stage = element("stage", HTMLDivElement);
const frame = element("terminal", HTMLDivElement);
const first = { cols: Number(columns.defaultValue), rows: Number(rows.defaultValue) };

export const terminal = new Terminal({
  ...first,
  scrollback: 100_000,
  // The search addon's highlights need it.
  allowProposedApi: true,
  fontFamily: 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace',
  fontSize: stage.clientWidth < 420 ? 12 : 15,
  lineHeight: 1.15,
  theme: {
    background: "#11141b",
    foreground: "#dfe3ea",
    selectionBackground: "#263a66",
    selectionInactiveBackground: "#263a66",
    red: "#ff8088",
    green: "#56cc8f",
    yellow: "#e6b450",
    blue: "#86a8ff",
    cyan: "#62cfdc",
  },
  drawBoldTextInBrightColors: false,
});
terminal.open(frame);
terminal.attachCustomKeyEventHandler((event) => !isForTheBrowser(event));

/** Tab must lead out of the terminal, and Ctrl-C on a selection must copy it and not quit. @param {KeyboardEvent} event */
function isForTheBrowser({ key, ctrlKey }) {
  return key === "Tab" || (ctrlKey && key.toLowerCase() === "c" && terminal.hasSelection());
}

const isFirstSize = () => terminal.cols === first.cols && terminal.rows === first.rows;

function resize() {
  if (columns.reportValidity() && rows.reportValidity()) reflow(terminal, columns.valueAsNumber, rows.valueAsNumber);
  button("fit").textContent = isFirstSize() ? "Enlarge" : "Reset";
}

onSubmit("size", resize);
columns.addEventListener("change", resize);
rows.addEventListener("change", resize);
button("fit").addEventListener("click", () => {
  const cell = (frame.querySelector(".xterm-screen")?.clientWidth ?? 0) / terminal.cols;
  const fitting = Math.max(first.cols, Math.floor((stage.clientWidth - 80) / cell));
  [columns.valueAsNumber, rows.valueAsNumber] = isFirstSize() ? [fitting, 24] : [first.cols, first.rows];
  resize();
});
