// What takes keys: the components of ctx.ui.custom, overlays, and the screens of Pi's own commands.
import { BorderedLoader, type ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import { isVacant } from "../terminal/vacancy.ts";
import { fitted, type Part, type Parts } from "./parts.ts";
import type { Insides } from "./pi_insides.ts";
import type { Screen } from "./screen.ts";

const ESCAPE = "\x1b";
// Enough to back out of nested menus.
const MAX_ESCAPES = 5;
const MAX_INLINE_LINES = 1000;

/** Each has a window. One with no place stands in for the prompt. */
interface Layer {
  lines: string[];
  width: number;
  place?: { row: number; col: number };
  focused: boolean;
}

export interface ComponentsFrame {
  layers: Layer[];
  /** Who has the keys. A key names the turn that it was meant for. */
  turn?: { id: number; name: string; asked: boolean; quiet: boolean };
  /** A key has ended the last turn. */
  byKey?: boolean;
}

/** One call of ctx.ui.custom, one overlay, or one command of Pi's. */
interface Act {
  id: number;
  part: Part;
  /** Ends it, with no result. */
  close(): void;
  passive?: boolean;
  asked?: boolean;
  /** It is yet to be shown. */
  show?: (() => void) | undefined;
}

export class Components {
  readonly #insides: Insides;
  readonly #screen: Screen;
  readonly #parts: Parts;
  readonly #changed: () => void;
  readonly #acts = new Set<Act>();
  /** The ids that open dialogs were given. One that is newer than a component has the keys before it. */
  readonly #dialogs = new Set<number>();
  #command: Act | undefined;
  #lastId = 0;
  #pressed = false;
  #endedByKey = false;
  #hadTurn = false;

  /** `changed` is called when an act begins or ends. */
  constructor(insides: Insides, screen: Screen, parts: Parts, changed: () => void, owner: () => string) {
    this.#insides = insides;
    this.#screen = screen;
    this.#parts = parts;
    this.#changed = changed;
    const { tui } = insides;
    const showOverlay = tui.showOverlay.bind(tui);
    const hideOverlay = tui.hideOverlay.bind(tui);
    tui.hideOverlay = () => {
      hideOverlay();
      this.#endHiddenOverlays();
    };
    tui.showOverlay = (component, options) => {
      const act = this.#actOf(component) ?? this.#begin(owner(), "overlay", () => handle.hide());
      const visible = (...size: [number, number]) => act.part.attempt(() => options?.visible?.(...size) ?? true);
      const keepsKeys = this.#commandIsOpen() && insides.focused;
      act.part.component = component;
      act.passive = options?.nonCapturing === true;
      const handle = showOverlay(component, Object.create(options ?? null, { visible: { value: visible } }));
      if (keepsKeys) tui.setFocus(keepsKeys);
      const { hide } = handle;
      handle.hide = () => {
        hide();
        this.#endHiddenOverlays();
      };
      return handle;
    };
  }

  #endHiddenOverlays(): void {
    for (const act of this.#acts) {
      if (act.part.what === "overlay" && !this.#insides.isOverlay(act.part.component)) this.#end(act);
    }
  }

  #begin(owner: string, what: string, close: (error?: unknown) => void): Act {
    const act = { id: ++this.#lastId, part: this.#parts.add(owner, what, close), close };
    this.#acts.add(act);
    return act;
  }

  #end(act: Act): void {
    this.#parts.forget(act.part);
    if (this.#acts.delete(act)) this.#changed();
  }

  #actOf(component: Component | undefined): Act | undefined {
    return component && [...this.#acts].find((act) => act.part.component === component);
  }

  /** Its screen may be taking a secret, so nothing else gets the keys meanwhile. */
  #commandIsOpen(): boolean {
    return this.#inlineAct()?.asked === true;
  }

  /** An extension that has failed may have left the screen stopped. */
  #restartScreen(): void {
    if (isVacant()) this.#insides.tui.start();
  }

  custom(owner: string): ExtensionUIContext["custom"] {
    return <Result>(...[create, options]: Parameters<ExtensionUIContext["custom"]>) =>
      new Promise<Result>((resolve, reject) => {
        let finish = resolve as (result: undefined) => void;
        const act = this.#begin(owner, "component", (error) => {
          if (act.part.broken) reject(error);
          this.#restartScreen();
          finish(undefined);
        });
        const make: typeof create = async (tui, theme, keybindings, done) => {
          finish = done;
          act.part.component = await act.part.own(() => create(tui, theme, keybindings, done));
          if (typeof act.part.component?.render !== "function") throw new Error("it has no render method");
          this.#changed();
          return act.part.component;
        };
        const show = () =>
          this.#insides.ui
            .custom(make, options)
            .then((result) => resolve(result as Result))
            .catch((error) => act.part.takeDown(error))
            .finally(() => this.#end(act));
        if (this.#commandIsOpen()) act.show = show;
        else show();
      });
  }

  #showWaiting(): void {
    for (const act of this.#commandIsOpen() ? [] : this.#acts) {
      const { show } = act;
      act.show = undefined;
      show?.();
    }
  }

  /** Runs a command of Pi's terminal, such as /login. The result names what is in its way, since Pi would drop that. */
  command(text: string): { blockedBy?: string } {
    const open = this.#inlineAct() ?? this.#focusedAct();
    if (open) return { blockedBy: open.part.owner };
    if (this.#command) this.#end(this.#command);
    const act = this.#begin(text.split(" ")[0] ?? text, "screen", () => this.#insides.closeCommand());
    act.asked = true;
    this.#command = act;
    this.#restartScreen();
    this.#insides
      .runCommand(text)
      .catch((error) => act.part.takeDown(error))
      .finally(this.#changed);
    return {};
  }

  async whileAsking<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    const id = ++this.#lastId;
    const covers = this.#acts.size > 0;
    this.#dialogs.add(id);
    if (covers) this.#changed();
    try {
      return await ask();
    } finally {
      this.#dialogs.delete(id);
      if (covers) this.#changed();
    }
  }

  #inlineAct(): Act | undefined {
    const { inline } = this.#insides;
    return inline && (this.#actOf(inline) ?? this.#command);
  }

  #isCovered(act: Act): boolean {
    return !act.asked && [...this.#dialogs].some((id) => id > act.id);
  }

  /** A component may have handed the focus to a child of its own. */
  #focusedAct(): Act | undefined {
    const { focused, inline } = this.#insides;
    const overlays = this.#insides.overlays().map(({ component }) => this.#actOf(component));
    const act =
      overlays.find((each) => focused && each?.part.component === focused) ??
      this.#inlineAct() ??
      (focused && overlays.findLast((each) => !each?.passive));
    if (inline && !focused) this.#insides.tui.setFocus(inline);
    return act && !this.#isCovered(act) ? act : undefined;
  }

  /** An overlay that takes the focus from its neighbour goes on in the same turn. */
  #turnOf(act: Act): number {
    const isOpened = (other: Act) => other.id <= act.id && other.part.what !== "overlay";
    return ([...this.#acts].findLast(isOpened) ?? act).id;
  }

  press(key: string, turn: number): void {
    const act = this.#focusedAct();
    if (!act || this.#turnOf(act) !== turn) return;
    this.#pressed = true;
    act.part.attempt(() => this.#screen.press(key));
  }

  /** Ends what takes keys: as Escape would, so that the extension gets the result that it expects, or else with none. */
  async dismiss(passiveToo: boolean): Promise<void> {
    for (let presses = 0; presses < MAX_ESCAPES && this.#focusedAct(); presses++) {
      this.#focusedAct()?.part.attempt(() => this.#screen.press(ESCAPE));
      await new Promise(setImmediate);
    }
    const focused = this.#focusedAct();
    for (const act of [...this.#acts].reverse()) {
      if (passiveToo || !act.passive || act === focused) this.#close(act);
    }
  }

  #close(act: Act): void {
    act.part.attempt(() => act.close());
    this.#end(act);
  }

  /** For when the extensions' session ends. */
  retire(): void {
    for (const act of [...this.#acts].reverse()) {
      if (!act.passive && !act.asked) this.#parts.say(`${act.part.owner}: its ${act.part.what} outlived its session`);
      this.#close(act);
    }
    this.#restartScreen();
  }

  frame(): ComponentsFrame {
    const frame = this.#draw();
    if (this.#hadTurn) this.#endedByKey = this.#pressed;
    this.#pressed = false;
    this.#hadTurn = frame.turn !== undefined;
    return frame.turn ? frame : { ...frame, byKey: this.#endedByKey };
  }

  #draw(): ComponentsFrame {
    this.#showWaiting();
    if (isVacant()) return { layers: [] };
    const { columns, rows, widths } = this.#screen.look;
    const draw = (act: Act, component: Component, width: number) =>
      this.#insides.withCursors(act.part.render(width, component));
    const drawn: [Act, Omit<Layer, "focused">][] = [];
    const { inline } = this.#insides;
    const inlineAct = this.#inlineAct();
    if (inline && inlineAct) {
      const lines = fitted(draw(inlineAct, inline, widths.panel).slice(-MAX_INLINE_LINES), widths.panel);
      drawn.push([inlineAct, { lines, width: widths.panel }]);
    }
    this.#screen.drawing = columns;
    for (const overlay of this.#insides.overlays()) {
      const act = this.#actOf(overlay.component);
      if (!act) continue;
      const { width, maxHeight = rows } = this.#insides.layOut(overlay, 0, columns, rows);
      const lines = fitted(draw(act, overlay.component, width).slice(0, maxHeight), width);
      const { row, col } = this.#insides.layOut(overlay, lines.length, columns, rows);
      overlay.bounds = { row, col, width, height: lines.length };
      drawn.push([act, { lines, width, place: { row, col } }]);
    }
    this.#screen.drawing = undefined;
    const focused = this.#focusedAct();
    const shown = drawn.filter(([act]) => !act.part.broken && !this.#isCovered(act));
    const layers = shown.map(([act, layer]) => ({ ...layer, focused: act === focused }));
    if (!focused || !layers.some((layer) => layer.focused)) return { layers };
    const { owner: name, component } = focused.part;
    const quiet = component instanceof BorderedLoader;
    return { layers, turn: { id: this.#turnOf(focused), name, asked: focused.asked === true, quiet } };
  }
}
