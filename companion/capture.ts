// Has the editor look at the project before and after each call that may change it, and stores with the call's result
// what it found. With review on, the result waits here for the user, and so does the model's next request.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { followAfterwards } from "./afterwards.ts";
import type { Bridge } from "./bridge.ts";
import type { Knowledge } from "./knowledge.ts";
import { locate } from "./paths.ts";
import { MISSED, NOTHING, type Outcome, Watches } from "./watches.ts";

// features/history/read.lua expects a summary from every other tool.
const HARMLESS =
  /^(read|grep|find|ls|nvim_(help|buffers|diagnostics|open|findings|definition|references|hover|symbols))$/;
const MAX_HINT_LENGTH = 20000;

/** `isOwnEdit` tells the tools whose edits go through the editor, which records those itself. */
export function captureChanges(
  pi: ExtensionAPI,
  bridge: Bridge,
  knowledge: Knowledge,
  isOwnEdit: (tool: string) => boolean,
): void {
  const watches = new Watches(bridge);
  const afterwards = followAfterwards(pi, watches);
  const watched = new Set<string>();
  const outcomes = new Map<string, Outcome>();

  // A nested call lies within its parent's two looks.
  pi.on("tool_call", async ({ toolName, toolCallId: call, parentToolCallId, input }, ctx) => {
    afterwards.expect(parentToolCallId ? call.replace(/(\/\d+)+$/, "") : call, toolName);
    if (parentToolCallId || HARMLESS.test(toolName)) return;
    const isEdit = isOwnEdit(toolName);
    const { path } = input as { path?: unknown };
    const namesFile = (toolName === "edit" || toolName === "write") && typeof path === "string";
    const edited = knowledge.edited().concat(namesFile ? await locate(bridge, path, ctx.cwd).catch(() => []) : []);
    const hint = isEdit ? "" : JSON.stringify(input).slice(0, MAX_HINT_LENGTH);
    watched.add(call);
    await bridge.call("capture_begin", { call, hint, isEdit, edited }, { signal: ctx.signal }).catch(() => {
      watched.delete(call);
      // After an abort the call does not run.
      outcomes.set(call, ctx.signal?.aborted ? NOTHING : MISSED);
    });
  });

  // This comes after every extension's tool_result handler, of which some format the file.
  pi.on("tool_execution_end", async ({ toolCallId: call }) => {
    const goesOn = afterwards.goesOn(call);
    if (watched.delete(call)) outcomes.set(call, await watches.look(call, goesOn));
  });

  // Pi sends this once no other call of the answer runs. The summary is no part of `details`, which is the tool's own.
  pi.on("message_end", async ({ message }, ctx) => {
    if (message.role !== "toolResult" || HARMLESS.test(message.toolName)) return undefined;
    const call = message.toolCallId;
    const found = outcomes.get(call) ?? NOTHING;
    outcomes.delete(call);
    // An abort must not wait for the user.
    const isPutOff = found.needsReview === true && ctx.signal?.aborted === true;
    const { summary, remark } = isPutOff ? found : await watches.conclude(call, found, ctx.signal);
    afterwards.keepWatching(call, isPutOff || summary.goesOn === true);
    if (isOwnEdit(message.toolName) && (found === MISSED || (summary.count === 0 && !summary.gaps))) return undefined;
    if (!remark) return { message: { ...message, piviChanges: summary } };
    const content = [...message.content, { type: "text" as const, text: remark }];
    return { message: { ...message, content, piviChanges: { ...summary, remarked: true } } };
  });
}
