// Begins a logout that nothing awaits, as Pi's own selector does. It lasts until the lock is removed.
import { mkdirSync } from "node:fs";
import { type ExtensionAPI, getAgentDir, ModelRuntime } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
  pi.registerCommand("leave", {
    async handler() {
      const runtime = await ModelRuntime.create();
      mkdirSync(`${getAgentDir()}/auth.json.lock`);
      void runtime.logout("groq");
    },
  });
}
