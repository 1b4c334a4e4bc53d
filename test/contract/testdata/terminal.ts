import { once } from "node:events";
import { watch } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";

function smudge(): never {
  throw new Error("out of ink");
}

export default function (pi: ExtensionAPI): void {
  pi.registerShortcut("ctrl+shift+k", {
    async handler(ctx) {
      const watcher = watch(ctx.cwd);
      await once(watcher, "change");
      watcher.close();
      ctx.ui.setStatus("shortcut", "went on");
    },
  });
  pi.registerCommand("ask", {
    async handler(_, { ui }) {
      ui.notify((await Promise.all([ui.select("Covered", ["a", "b"]), ui.input("On top")])).join(" "));
    },
  });
  pi.events.on("ping", (data) => pi.events.emit("pong", data));
  pi.registerEntryRenderer("mark", smudge);
  pi.registerTool({
    name: "smudge",
    label: "smudge",
    description: "Cannot be drawn.",
    parameters: Type.Object({}),
    renderCall: smudge,
    async execute() {
      pi.appendEntry("mark");
      return { content: [], details: {} };
    },
  });
}
