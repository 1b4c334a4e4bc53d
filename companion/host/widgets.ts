// What only draws, outside the conversation: component widgets, the header, the footer and the working message.
import type { Theme, WorkingIndicatorOptions } from "@earendil-works/pi-coding-agent";
import { Loader, type TUI } from "@earendil-works/pi-tui";
import { type Drawn, fitted, type Part, type Parts } from "./parts.ts";
import type { Screen } from "./screen.ts";

/** More than any window shows of one. */
const MAX_LINES = 200;

export type Place = "header" | "working" | "above" | "below" | "footer";
export type WidgetsFrame = { key: string; place: Place; lines: string[] }[];

export interface Working {
  message?: string | undefined;
  indicator?: WorkingIndicatorOptions | undefined;
  hidden?: boolean;
}

export class Widgets {
  readonly #shown = new Map<string, { key: string; place: Place; part: Part }>();
  readonly #tui: TUI;
  readonly #theme: Theme;
  readonly #screen: Screen;
  readonly #parts: Parts;
  #working: Working = {};
  #running = false;

  constructor(tui: TUI, theme: Theme, screen: Screen, parts: Parts) {
    this.#tui = tui;
    this.#theme = theme;
    this.#screen = screen;
    this.#parts = parts;
  }

  /** With no `create` it only removes the one before. */
  set(place: Place, key: string, owner: string, create?: () => Drawn): void {
    const isWidget = place === "above" || place === "below";
    const id = isWidget ? `widget "${key}"` : place;
    this.#remove(id);
    if (!create) return;
    const part = this.#parts.add(owner, id, () => this.#remove(id));
    this.#shown.set(id, { key, place, part });
    part.component = part.attempt(create);
    this.#tui.requestRender();
  }

  #remove(id: string): void {
    const part = this.#shown.get(id)?.part;
    if (!part) return;
    this.#shown.delete(id);
    this.#parts.forget(part);
    this.#tui.requestRender();
    if (part.broken) part.component?.dispose?.();
    else part.attempt(() => part.component?.dispose?.());
  }

  /** pivi's status line says that Pi works, so this line shows only what an extension has made of it. */
  changeWorking(change: Working, running = this.#running): void {
    Object.assign(this.#working, change);
    this.#running = running;
    const { message, indicator, hidden } = this.#working;
    const loader = this.#shown.get("working")?.part.component;
    if (!running || hidden || (message === undefined && !indicator)) {
      this.#remove("working");
    } else if (loader instanceof Loader && !("indicator" in change)) {
      loader.setMessage(message ?? "Working");
    } else {
      this.set("working", "", "the working message", () => this.#loader(message ?? "Working", indicator));
    }
  }

  #loader(message: string, indicator: Working["indicator"]): Drawn {
    const colour = (name: "accent" | "muted") => (text: string) => this.#theme.fg(name, text);
    const loader = new Loader(this.#tui, colour("accent"), colour("muted"), message, indicator);
    return Object.assign(loader, { dispose: () => loader.stop() });
  }

  retire(): void {
    this.#working = {};
    this.#running = false;
    for (const id of [...this.#shown.keys()]) this.#remove(id);
  }

  frame(): WidgetsFrame {
    const { widths } = this.#screen.look;
    const frame = [...this.#shown.values()].map(({ key, place, part }) => {
      const width = place === "header" ? widths.transcript : widths.prompt;
      this.#screen.drawing = width;
      // The loader begins with an empty line.
      return { key, place, lines: fitted(part.render(width).slice(place === "working" ? 1 : 0, MAX_LINES), width) };
    });
    this.#screen.drawing = undefined;
    return frame;
  }
}
