// Runs what an extension has given to be drawn. One that throws, floods or crawls is taken down and named.
import { AsyncLocalStorage } from "node:async_hooks";
import { type Component, truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { UNKNOWN } from "./owners.ts";

const MAX_LINES = 20_000;
const MAX_CHARACTERS = 4_000_000;
const SLOW_MS = 2000;
const MAX_SLOW_FRAMES = 3;

/** The owner of the part that has begun what runs now. */
const startedBy = new AsyncLocalStorage<string>();

type Tell = (message: string) => void;

export type Drawn = Component & { dispose?(): void };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** One component, or one renderer. */
export class Part {
  readonly owner: string;
  readonly what: string;
  component: Drawn | undefined;
  broken = false;
  readonly #parts: Parts;
  readonly #remove: (error: unknown) => void;
  #slowFrames = 0;

  constructor(parts: Parts, owner: string, what: string, remove: (error: unknown) => void) {
    this.#parts = parts;
    this.owner = owner;
    this.what = what;
    this.#remove = remove;
  }

  takeDown(error: unknown): void {
    if (this.broken) return;
    const subject = `${this.owner}: its ${this.what}`;
    this.#parts.say(`${subject} was taken down: ${messageOf(error)}`, subject);
    this.remove(error);
  }

  remove(error: unknown): void {
    this.broken = true;
    this.#parts.forget(this);
    try {
      this.#remove(error);
    } catch {
      // It has been named, and there is nothing more to take from it.
    }
  }

  /** What this sets off is put down to its owner. */
  own<Result>(run: () => Result): Result {
    return startedBy.run(this.owner, run);
  }

  attempt<Result>(run: () => Result): Result | undefined {
    try {
      return this.broken ? undefined : this.own(run);
    } catch (error) {
      this.takeDown(error);
    }
  }

  /** No lines once it is broken. */
  render(width: number, component = this.component): string[] {
    const lines = this.attempt(() => {
      const began = performance.now();
      const drawn = component?.render(width) ?? [];
      this.#slowFrames = performance.now() - began > SLOW_MS ? this.#slowFrames + 1 : 0;
      if (this.#slowFrames === MAX_SLOW_FRAMES) throw new Error(`each frame takes over ${SLOW_MS / 1000} s`);
      if (drawn.length > MAX_LINES) throw new Error(`it draws over ${MAX_LINES} lines`);
      if (drawn.some((line) => typeof line !== "string")) throw new Error("it draws something that is no text");
      if (drawn.reduce((sum, line) => sum + line.length, 0) > MAX_CHARACTERS) throw new Error("it draws over 4 MB");
      return drawn;
    });
    return [...(lines ?? [])];
  }
}

/** A line that is too wide ends Pi's terminal. Here it is cut. */
export function fitted(lines: string[], width: number): string[] {
  return lines.map((line) => (visibleWidth(line) > width ? truncateToWidth(line, width, "") : line));
}

export class Parts {
  readonly #shown = new Set<Part>();
  /** The extensions that have drawn something, also in an earlier session. */
  readonly #owners = new Set<string>();
  readonly #said = new Set<string>();
  readonly #tell: Tell;
  readonly #ownerOf: (stack: string) => string;
  readonly #contain = (error: unknown) => this.#onUncaught(error);

  constructor(tell: Tell, ownerOf: (stack: string) => string) {
    this.#tell = tell;
    this.#ownerOf = ownerOf;
  }

  add(owner: string, what: string, remove: (error: unknown) => void): Part {
    if (this.#owners.size === 0) process.on("uncaughtException", this.#contain);
    this.#owners.add(owner);
    const part = new Part(this, owner, what, remove);
    this.#shown.add(part);
    return part;
  }

  forget(part: Part): void {
    this.#shown.delete(part);
  }

  /** Once for a `subject`, since a timer that throws goes on throwing. */
  say(message: string, subject = message): void {
    if (!this.#said.has(subject)) this.#tell(message);
    this.#said.add(subject);
  }

  /** In another session, a fault is named again. */
  retire(): void {
    this.#said.clear();
  }

  invalidate(): void {
    for (const part of this.#shown) part.attempt(() => part.component?.invalidate?.());
  }

  /** A component's timer throws outside any call of ours. Every other error ends Pi, as it would without pivi. */
  #onUncaught(error: unknown): void {
    const named = this.#ownerOf((error instanceof Error && error.stack) || "");
    const owner = named !== UNKNOWN && this.#owners.has(named) ? named : startedBy.getStore();
    if (owner) {
      this.say(`${owner}: its components were taken down: ${messageOf(error)}`, owner);
      for (const part of [...this.#shown]) if (part.owner === owner) part.remove(error);
    } else if (process.listenerCount("uncaughtException") === 1) {
      process.off("uncaughtException", this.#contain);
      process.nextTick(() => {
        throw error;
      });
    }
  }
}
