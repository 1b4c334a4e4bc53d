// Has the editor look at the project before and after each call that may change it, and stores with the call's result
// what it found. With review on, the result waits here for the user, and so does the model's next request.
import { setTimeout } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";
import type { Knowledge } from "./knowledge.ts";
import { locate } from "./paths.ts";

// features/history/read.lua expects a summary from every other tool.
const HARMLESS =
  /^(read|grep|find|ls|nvim_(help|buffers|diagnostics|open|findings|definition|references|hover|symbols))$/;
const MAX_HINT_LENGTH = 20000;
// The editor's last word adds only the places, so a prompt that waits there should not hold up the model for long.
const PATIENCE_MS = 2000;
const NO_DEADLINE = { timeout: Number.POSITIVE_INFINITY };

/** The editor's `pivi.Summary`. */
interface Summary {
  format: 1;
  count: number;
  gaps?: string[];
  review?: string;
}

interface Outcome {
  summary: Summary;
  needsReview?: boolean;
  /** For the model: what became of the changes. */
  remark?: string;
}

const CUT_OFF =
  "The user's review of this call's changes to files was cut off. Some may have been put back, so look before you go on.";
const NOTHING: Outcome = { summary: { format: 1, count: 0 } };
const MISSED: Outcome = { summary: { format: 1, count: 0, gaps: ["the editor did not answer"] } };

/** `isOwnEdit` tells the tools whose edits go through the editor, which records those itself. */
export function captureChanges(
  pi: ExtensionAPI,
  bridge: Bridge,
  knowledge: Knowledge,
  isOwnEdit: (tool: string) => boolean,
): void {
  const watched = new Set<string>();
  const outcomes = new Map<string, Outcome>();

  // A nested call lies within its parent's two looks.
  pi.on("tool_call", async ({ toolName, toolCallId: call, parentToolCallId, input }, ctx) => {
    if (parentToolCallId || HARMLESS.test(toolName)) return;
    const isEdit = isOwnEdit(toolName);
    const { path } = input as { path?: unknown };
    const names = (toolName === "edit" || toolName === "write") && typeof path === "string";
    const target = names ? await locate(bridge, path, ctx.cwd).catch(() => []) : [];
    const edited = knowledge.edited().concat(target);
    const hint = isEdit ? "" : JSON.stringify(input).slice(0, MAX_HINT_LENGTH);
    watched.add(call);
    await bridge.call("capture_begin", { call, hint, isEdit, edited }, { signal: ctx.signal }).catch(() => {
      if (ctx.signal?.aborted) return;
      watched.delete(call);
      outcomes.set(call, isEdit ? NOTHING : MISSED);
    });
  });

  // This comes after every extension's tool_result handler, of which some format the file.
  pi.on("tool_execution_end", async ({ toolCallId: call }) => {
    if (watched.delete(call)) {
      outcomes.set(call, await bridge.call<Outcome>("capture_finish", { call }, NO_DEADLINE).catch(() => MISSED));
    }
  });

  async function conclude(call: string, found: Outcome, signal: AbortSignal | undefined): Promise<Outcome> {
    const ask = async (operation: string) =>
      (await bridge.call<Outcome | false>(operation, { call }, NO_DEADLINE).catch(() => false as const)) || found;
    if (!found.needsReview || signal?.aborted) {
      return Promise.race([ask("capture_report"), setTimeout(PATIENCE_MS, found, { ref: false })]);
    }
    const dismiss = () => void ask("capture_dismiss");
    signal?.addEventListener("abort", dismiss);
    const outcome = await ask("capture_review");
    signal?.removeEventListener("abort", dismiss);
    await bridge.holdIfGone(signal);
    if (outcome !== found) return outcome;
    return { summary: { ...found.summary, review: "its review was cut off" }, remark: CUT_OFF };
  }

  // Pi sends this once no other call of the answer runs. The summary is no part of `details`, which is the tool's own.
  pi.on("message_end", async ({ message }, ctx) => {
    if (message.role !== "toolResult" || HARMLESS.test(message.toolName)) return undefined;
    const found = outcomes.get(message.toolCallId) ?? NOTHING;
    outcomes.delete(message.toolCallId);
    const { summary, remark } = found.summary.count > 0 ? await conclude(message.toolCallId, found, ctx.signal) : found;
    if (isOwnEdit(message.toolName) && summary.count === 0 && !summary.gaps) return undefined;
    if (!remark) return { message: { ...message, piviChanges: summary } };
    const content = [...message.content, { type: "text" as const, text: remark }];
    return { message: { ...message, content, piviChanges: { ...summary, remarked: true } } };
  });
}
