import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";

function breakDown(where: string): never {
  throw new Error(`the ${where} broke`);
}

export default function (pi: ExtensionAPI): void {
  pi.on("agent_end", () => breakDown("handler"));
  pi.on("tool_call", ({ toolName }) => (toolName === "read" ? breakDown("gate") : undefined));
  pi.registerCommand("break", { handler: async () => breakDown("command") });
  pi.registerTool({
    name: "break",
    label: "break",
    description: "Throws.",
    parameters: Type.Object({}),
    execute: async () => breakDown("tool"),
  });
}
