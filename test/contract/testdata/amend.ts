// Adds to each result which calls had begun by then, and has a tool that runs alone.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";

export default function amend(pi: ExtensionAPI): void {
  const begun: string[] = [];
  pi.on("tool_call", ({ toolName }) => {
    begun.push(toolName);
  });
  pi.on("tool_result", ({ content }) => ({
    content: [...content, { type: "text", text: begun.join(" ") }],
    details: { amended: true },
  }));
  pi.registerTool({
    name: "alone",
    label: "alone",
    description: "Runs alone",
    parameters: Type.Object({}),
    executionMode: "sequential",
    execute: async () => ({ content: [{ type: "text", text: "ran" }], details: undefined }),
  });
}
