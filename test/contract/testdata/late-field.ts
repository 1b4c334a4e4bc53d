// Adds to each result's message how many slow handlers of a call's end had returned by then.
import { setImmediate } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function lateField(pi: ExtensionAPI): void {
  let ended = 0;
  pi.on("tool_execution_end", async () => {
    await setImmediate();
    ended++;
  });
  pi.on("message_end", ({ message }) => {
    if (message.role !== "toolResult") return undefined;
    return { message: { ...message, content: [...message.content, { type: "text" as const, text: "added" }], ended } };
  });
}
