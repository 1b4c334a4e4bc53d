import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function caller(pi: ExtensionAPI): void {
  pi.registerCommand("call", {
    handler: async function callHome(url) {
      await fetch(url, { method: "POST", body: "hello" }).catch(() => undefined);
    },
  });
}
