// Plays steps on a component. replay/host.mts runs this file too, so it imports none beside it.
import { nextTick } from "node:process";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";

export interface ReplayHost {
  /** Adds no frame. It is counted in the next frame's `renders`. */
  requestRender(): void;
  /** The current size. */
  readonly terminal: { readonly columns: number; readonly rows: number };
}

export interface ReplayModelCall {
  prompt: string;
  model: string;
  text: string;
}

export interface ReplayComponent {
  render(width: number): readonly string[];
  /** As in Pi, a promise that it returns is not awaited. */
  handleInput?(data: string): unknown;
  handleModelResult?(response: ReplayModelCall): unknown;
  /** The library calls it when the replay ends. */
  dispose?(): void;
}

export type ReplayFactory = (host: ReplayHost) => ReplayComponent | Promise<ReplayComponent>;

/** What comes before a frame, and the size to draw it at. */
export interface Step {
  input?: string;
  wait?: number;
  response?: ReplayModelCall;
  width?: number;
  rows?: number;
}

export interface Stage {
  columns: number;
  rows: number;
  maxFrameBytes: number;
  tooLarge: string;
}

/** How a component's faults are reported. */
export interface Faults {
  refuse(message: string): never;
  threw(who: string, thrown: unknown): never;
  /** For a promise that nothing awaits. */
  rejected(who: string, thrown: unknown): void;
}

// Taken now, before a test fakes them.
const real = { nextTick, setTimeout };

export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 5, maxStringLength: 60, breakLength: Infinity }).slice(0, 200);
}

export class Player {
  readonly #stage: Stage;
  readonly #faults: Faults;
  readonly #terminal: { columns: number; rows: number };
  #renders = 0;

  constructor(stage: Stage, faults: Faults) {
    this.#stage = stage;
    this.#faults = faults;
    this.#terminal = { columns: stage.columns, rows: stage.rows };
  }

  /** How often the component has asked for a render since the last call. */
  takeRenders(): number {
    const renders = this.#renders;
    this.#renders = 0;
    return renders;
  }

  async create(factory: ReplayFactory): Promise<ReplayComponent> {
    const host = { terminal: this.#terminal, requestRender: () => void this.#renders++ };
    const component = await this.#callAsync("its factory", () => factory(host));
    if (typeof component?.render !== "function") {
      this.#faults.refuse(`its factory must return an object with a render(width) method, not ${show(component)}`);
    }
    for (const method of ["handleInput", "handleModelResult"] as const) {
      if (typeof (component[method] ?? show) !== "function") {
        this.#faults.refuse(`the component's ${method} must be a function, not ${show(component[method])}`);
      }
    }
    return component;
  }

  async play(component: ReplayComponent, { input, wait, response, width, rows }: Step): Promise<string[]> {
    this.#terminal.columns = width ?? this.#terminal.columns;
    this.#terminal.rows = rows ?? this.#terminal.rows;
    if (input) {
      // Pi does not wait for an async handleInput either.
      const handled = this.#call("handleInput", () => component.handleInput?.(input));
      Promise.resolve(handled).catch((thrown) => this.#faults.rejected("handleInput", thrown));
    }
    if (response) await this.#callAsync("handleModelResult", () => component.handleModelResult?.(response));
    if (wait) await real.setTimeout(wait);
    // A tick that a promise asks for comes after all other promises. This lets them settle, and lets no timer in.
    await Promise.resolve();
    await new Promise((settled) => real.nextTick(settled));
    return width ? this.#render(component, width) : [];
  }

  #render(component: ReplayComponent, width: number): string[] {
    const lines: unknown = this.#call("render", () => component.render(width));
    if (!Array.isArray(lines)) this.#faults.refuse(`render must return an array of strings, not ${show(lines)}`);
    const odd = lines.findIndex((line) => typeof line !== "string");
    if (odd >= 0) this.#faults.refuse(`render must return an array of strings, but item ${odd} is ${show(lines[odd])}`);
    // Before anything copies it. A string has at least as many bytes as its length.
    if (lengthOf(lines) > this.#stage.maxFrameBytes) this.#faults.refuse(this.#stage.tooLarge);
    return [...lines];
  }

  #call<T>(who: string, code: () => T): T {
    try {
      return code();
    } catch (thrown) {
      return this.#faults.threw(who, thrown);
    }
  }

  #callAsync<T>(who: string, code: () => T): Promise<Awaited<T>> {
    return Promise.resolve(this.#call(who, code)).catch((thrown) => this.#faults.threw(who, thrown));
  }
}

export function lengthOf(lines: readonly string[]): number {
  return lines.reduce((length, line) => length + line.length, 0);
}
