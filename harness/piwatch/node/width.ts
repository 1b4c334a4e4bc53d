// Finds a line that is wider than its room, in the components that extensions give to Pi's terminal. In its regular
// mode Pi dies of one, and in fullscreen it cuts the line off and tells nobody.
import { stripVTControlCharacters } from "node:util";
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { type Component, visibleWidth } from "@earendil-works/pi-tui";
import { noteError } from "./log.ts";

const measured = new WeakSet<object>();
const told = new Set<string>();

function tellOfWideLine(where: string, lines: unknown, room: number): void {
  if (told.has(where) || !Array.isArray(lines)) return;
  const wide = lines.find((line) => typeof line === "string" && visibleWidth(line) > room);
  if (wide === undefined) return;
  told.add(where);
  const text = JSON.stringify(stripVTControlCharacters(wide).slice(0, 200));
  noteError("", where, `a line is too wide: it takes ${visibleWidth(wide)} columns, and has ${room}: ${text}`);
}

/** Pi clips an overlay's lines to the overlay in both modes, so those count only past the terminal's edge. */
export function measure<Made>(where: string, made: Made, overlay = false): Made {
  const component = made as Component | undefined;
  if (typeof component?.render !== "function" || measured.has(component)) return made;
  measured.add(component);
  const { render } = component;
  Reflect.set(component, "render", (width: number) => {
    const lines = render.call(component, width);
    tellOfWideLine(where, lines, overlay ? process.stdout.columns : width);
    return lines;
  });
  return made;
}

export function measureAll(ui: ExtensionUIContext): ExtensionUIContext {
  const measuring = <Create>(where: string, create: Create): Create =>
    typeof create === "function"
      ? new Proxy(create, { apply: (make, self, args) => measure(where, Reflect.apply(make, self, args)) })
      : create;
  return {
    ...ui,
    setHeader: (create) => ui.setHeader(measuring("the header", create)),
    setFooter: (create) => ui.setFooter(measuring("the footer", create)),
    setEditorComponent: (create) => ui.setEditorComponent(measuring("the editor", create)),
    setWidget: (key, content, options) => ui.setWidget(key, measuring(`the widget ${key}`, content) as never, options),
    custom: (create, options) =>
      ui.custom(async (...args) => {
        const overlay = options?.overlay ?? false;
        return measure(overlay ? "an overlay" : "a component of ctx.ui.custom", await create(...args), overlay);
      }, options),
  };
}
