import { writeSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  pi.on("turn_start", () => void writeSync(1, 'a whole line of {"type": noise\n'));
  pi.on("tool_execution_start", () => void writeSync(1, "noise with no end of line 🙂"));
  pi.registerCommand("memo", {
    handler: async (content) => pi.sendMessage({ customType: "memo", content, display: true }),
  });
  pi.on("session_before_compact", ({ preparation: { firstKeptEntryId, tokensBefore } }) => ({
    compaction: { summary: "The gist\nof it all", firstKeptEntryId, tokensBefore },
  }));
}
