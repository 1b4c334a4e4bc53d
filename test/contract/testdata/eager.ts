import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  pi.on("session_start", async (_, { ui }) => ui.notify(String(await ui.confirm("Ready?", "", { timeout: 1000 }))));
}
