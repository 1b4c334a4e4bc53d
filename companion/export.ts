// Exports the session's branch as JSONL, as /export does in Pi's terminal. Pi's RPC mode has only HTML.
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export function addExportCommand(pi: ExtensionAPI): void {
  pi.registerCommand("pivi-export", {
    description: "Used by :Pi export",
    handler: async (argument, { sessionManager, ui }) => {
      const { path, name } = JSON.parse(argument) as { path: string; name: string };
      const header = { ...sessionManager.getHeader(), timestamp: new Date().toISOString(), parentSession: undefined };
      const lines = [header, ...sessionManager.getBranch()].map((entry) => `${JSON.stringify(entry)}\n`);
      try {
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, lines);
        ui.notify(`exported to ${name}`, "info");
      } catch (error) {
        ui.notify(`cannot export to ${name} (${(error as NodeJS.ErrnoException).code})`, "error");
      }
    },
  });
}
