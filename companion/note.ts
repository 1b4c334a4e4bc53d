// Tells each model call where the user is. Pi stores nothing that a `context` handler adds.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";

// An editor that is busy should not hold up the model for long.
const PATIENCE_MS = 2000;
const UNKNOWN = "<editor>The editor is busy; its state is unknown.</editor>";

export function addEditorNote(pi: ExtensionAPI, bridge: Bridge): void {
  pi.on("context", async ({ messages }, ctx) => {
    const options = { signal: ctx.signal, timeout: PATIENCE_MS };
    const content = await bridge.call<string>("note", {}, options).catch(() => UNKNOWN);
    const note = { role: "custom" as const, customType: "pivi-note", content, display: false, timestamp: Date.now() };
    return { messages: [...messages, note] };
  });
}
