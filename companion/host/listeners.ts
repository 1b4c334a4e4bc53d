// The extensions' listeners to the terminal's input. They see each key of a component, and some of the prompt's.
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Part, Parts } from "./parts.ts";

type Listener = Parameters<ExtensionUIContext["onTerminalInput"]>[0];

export class Listeners {
  readonly #listeners = new Map<Part, Listener>();
  readonly #parts: Parts;
  readonly #changed: () => void;

  constructor(parts: Parts, changed: () => void) {
    this.#parts = parts;
    this.#changed = changed;
  }

  get any(): boolean {
    return this.#listeners.size > 0;
  }

  /** Returns what removes it. */
  add(owner: string, listener: Listener): () => void {
    const remove = () => {
      this.#parts.forget(part);
      if (this.#listeners.delete(part)) this.#changed();
    };
    const part = this.#parts.add(owner, "listener to keys", remove);
    this.#listeners.set(part, listener);
    this.#changed();
    return remove;
  }

  /** The key as the listeners leave it, or nothing if one has taken it. */
  filter(given: string): string | undefined {
    let key = given;
    for (const [part, listener] of [...this.#listeners]) {
      const verdict = part.attempt(() => listener(key));
      if (verdict?.consume) return;
      key = verdict?.data ?? key;
    }
    return key || undefined;
  }

  retire(): void {
    for (const part of this.#listeners.keys()) this.#parts.forget(part);
    this.#listeners.clear();
  }
}
