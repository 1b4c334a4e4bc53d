// The user's draft, as extensions read and write it. They read it at once, so the editor sends each change.
import type { Bridge } from "../bridge.ts";

export class Draft {
  readonly #bridge: Bridge;
  #text = "";
  #read: string | undefined;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  update(text: string): void {
    this.#text = text;
  }

  read(): string {
    this.#read = this.#text;
    return this.#text;
  }

  /** Only a draft that an extension has read may be replaced. Any other text goes below the user's. */
  replace(text: string): boolean {
    const replaces = this.#text;
    if (replaces === "") this.#text = text;
    if (replaces === "" || this.#read !== replaces) return false;
    this.#text = text;
    this.#send({ text, replaces });
    return true;
  }

  paste(text: string): void {
    this.#text += text;
    this.#send({ text });
  }

  #send(change: object): void {
    this.#bridge.call("host_draft", change, { timeout: Number.POSITIVE_INFINITY }).catch(() => {});
  }
}
