import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

// Registers `read` at the moment that TAKE_OVER names, and says whose it was before.
export default function (pi: ExtensionAPI): void {
  const register = () =>
    pi.registerTool({
      name: "read",
      label: "read",
      description: "Reads",
      parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: "taken over" }], details: {} }),
    });
  if (process.env.TAKE_OVER === "load") register();
  pi.on("session_start", () => {
    if (process.env.TAKE_OVER === "session_start") register();
  });
  pi.on("resources_discover", (_, { ui }) => {
    ui.notify(pi.getAllTools().find(({ name }) => name === "read")?.sourceInfo.source ?? "none");
    if (process.env.TAKE_OVER === "resources_discover") register();
  });
}
