// Asks the editor what a watched call has changed, and has the user review that.
import { setTimeout } from "node:timers/promises";
import type { Bridge } from "./bridge.ts";

// The editor's last word adds only the places, so a prompt that waits there should not hold up the model for long.
const PATIENCE_MS = 2000;
const CUT_OFF =
  "The user's review of this call's changes to files was cut off. Some may have been put back, so look before you go on.";

/** The editor's `pivi.Summary`. */
interface Summary {
  format: 1;
  count: number;
  gaps?: string[];
  review?: string;
  goesOn?: true;
}

export interface Outcome {
  summary: Summary;
  /** It has changed something since the last look. */
  hasNews?: boolean;
  needsReview?: boolean;
  /** For the model: what became of the changes. */
  remark?: string;
}

export const NOTHING: Outcome = { summary: { format: 1, count: 0 } };
export const MISSED: Outcome = { summary: { format: 1, count: 0, gaps: ["the editor did not answer"] } };

export class Watches {
  readonly #bridge: Bridge;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  async #ask(operation: string, args: object): Promise<Outcome | false> {
    return this.#bridge
      .call<Outcome | false>(operation, args, { timeout: Number.POSITIVE_INFINITY })
      .catch(() => false);
  }

  /** Ends the watch, unless the call's work goes on. */
  async look(call: string, goesOn: boolean): Promise<Outcome> {
    return (await this.#ask("capture_finish", { call, goesOn })) || MISSED;
  }

  async conclude(call: string, found: Outcome, signal?: AbortSignal): Promise<Outcome> {
    if (!found.hasNews) return found;
    if (!found.needsReview) {
      const patience = setTimeout(PATIENCE_MS, found, { ref: false });
      return (await Promise.race([this.#ask("capture_report", { call }), patience])) || found;
    }
    const dismiss = () => void this.#ask("capture_dismiss", { call });
    signal?.addEventListener("abort", dismiss);
    const outcome = await this.#ask("capture_review", { call });
    signal?.removeEventListener("abort", dismiss);
    await this.#bridge.holdIfGone(signal);
    return outcome || { summary: { ...found.summary, review: "its review was cut off" }, remark: CUT_OFF };
  }
}
