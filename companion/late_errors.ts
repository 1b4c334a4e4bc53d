// Fetches the errors that came after their calls' results, for a branch that made those calls and has not been told.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";

export interface Offered {
  id: string;
  call: string;
}

/** A note stores these as `errors`. */
export interface LateErrors {
  ids: string[];
  text: string;
}

export async function fetchLateErrors(
  bridge: Bridge,
  ctx: ExtensionContext,
  offered: Offered[],
  noteType: string,
): Promise<LateErrors | undefined> {
  const calls = new Set<string>();
  const told = new Set<unknown>();
  for (const entry of ctx.sessionManager.getBranch()) {
    if (entry.type === "message" && entry.message.role === "toolResult") calls.add(entry.message.toolCallId);
    if (entry.type !== "custom" || entry.customType !== noteType) continue;
    const ids = (entry.data as { errors?: { ids?: unknown } } | null | undefined)?.errors?.ids;
    for (const id of Array.isArray(ids) ? ids : []) told.add(id);
  }
  // A nested call has no stored result, and its id begins with its parent's.
  const isOurs = (call: string) => calls.has(call) || calls.has(call.replace(/(\/\d+)+$/, ""));
  const ids = offered.filter(({ id, call }) => isOurs(call) && !told.has(id)).map(({ id }) => id);
  if (ids.length === 0) return undefined;
  // What is not stored now is offered again.
  const errors = await bridge
    .call<LateErrors | false>("lsp_late", { ids }, { signal: ctx.signal })
    .catch(() => false as const);
  return errors || undefined;
}
