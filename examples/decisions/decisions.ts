// Keeps a project's design decisions in DECISIONS.md. The model proposes them, and the user has the last word.
import { existsSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";

const FILE = "DECISIONS.md";

async function readLog(folder: string): Promise<string> {
  const path = join(folder, FILE);
  return existsSync(path) ? readFile(path, "utf8") : "";
}

export default function decisions(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "record_decision",
    label: "Record decision",
    description: `Add a design decision and its reason to ${FILE}, if the user agrees.`,
    parameters: Type.Object({ decision: Type.String(), reason: Type.String() }),
    // Two calls at once would race for the dialog and the file.
    executionMode: "sequential",
    async execute(_id, { decision, reason }, signal, _onUpdate, ctx) {
      const entry = `${decision}: ${reason}`.replaceAll(/\s+/g, " ");
      const agreed = await ctx.ui.confirm("Record this decision?", entry, { signal });
      if (agreed) {
        const lineIsOpen = /[^\n]$/.test(await readLog(ctx.cwd));
        await appendFile(join(ctx.cwd, FILE), `${lineIsOpen ? "\n" : ""}- ${entry}\n`);
      }
      const text = agreed ? `Recorded in ${FILE}.` : "The user declined, so nothing was recorded.";
      return { content: [{ type: "text", text }], details: undefined };
    },
  });

  pi.registerCommand("revisit", {
    description: "Pick a recorded decision, and ask whether it still holds",
    async handler(_args, ctx) {
      const entries = (await readLog(ctx.cwd)).match(/(?<=^\uFEFF?- ).+/gm);
      if (!entries) return ctx.ui.notify(`${FILE} has no decisions yet.`);
      const entry = await ctx.ui.select("Revisit which decision?", entries);
      if (entry) pi.sendUserMessage(`Does this decision still fit the code? ${entry}`, { deliverAs: "followUp" });
    },
  });
}
