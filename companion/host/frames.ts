// Sends the editor what has changed on the screen: one frame at a time, so that no component can outrun it.
import type { Bridge } from "../bridge.ts";

const FRAME_MS = 16;

export class Frames {
  readonly #bridge: Bridge;
  readonly #compose: () => { state: Record<string, unknown>; news: Record<string, unknown> };
  readonly #sent = new Map<string, string>();
  #timer: NodeJS.Timeout | undefined;
  #soon = false;
  #wanted = false;
  #unanswered = 0;
  #next = 0;

  /** Of `state` only the changed members go. A member of `news` goes whenever it is there. */
  constructor(bridge: Bridge, compose: () => { state: Record<string, unknown>; news: Record<string, unknown> }) {
    this.#bridge = bridge;
    this.#compose = compose;
  }

  request(): void {
    this.#wanted = true;
    if (this.#timer || this.#unanswered > 0) return;
    this.#timer = setTimeout(() => this.flush(), Math.max(this.#next - performance.now(), 0)).unref();
  }

  /** For a change of who has the keys, which must not wait behind other frames. */
  hurry(): void {
    if (this.#soon) return;
    this.#soon = true;
    setImmediate(() => {
      this.#soon = false;
      this.flush();
    });
  }

  flush(): void {
    const began = performance.now();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#wanted = false;
    // A component that asks for a frame as it draws must find the next one put off.
    this.#next = began + FRAME_MS;
    const { state, news } = this.#compose();
    // Drawing leaves Pi at least half of its time.
    this.#next = began + Math.max(FRAME_MS, 2 * (performance.now() - began));
    const frame = Object.fromEntries(Object.entries(news).filter(([, value]) => value !== undefined));
    for (const [name, value] of Object.entries(state)) {
      const encoded = JSON.stringify(value);
      if (this.#sent.get(name) !== encoded) frame[name] = value;
      this.#sent.set(name, encoded);
    }
    if (Object.keys(frame).length > 0) this.#send(frame);
  }

  #send(frame: object): void {
    this.#unanswered++;
    this.#bridge
      .call("host_frame", frame, { timeout: Number.POSITIVE_INFINITY })
      // The editor has gone, and is about to end this Pi.
      .catch(() => {})
      .then(() => {
        this.#unanswered--;
        if (this.#wanted) this.request();
      });
  }
}
