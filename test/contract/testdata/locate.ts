// Offers the companion's way of finding a file as a tool, for an editor with nothing unsaved.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { Bridge } from "../../../companion/bridge.ts";
import { locate } from "../../../companion/paths.ts";

const editor = { call: async () => false } as unknown as Bridge;

export default function (pi: ExtensionAPI): void {
  pi.registerTool({
    name: "locate",
    label: "locate",
    description: "Says which file a path means",
    parameters: Type.Object({ path: Type.String() }),
    async execute(_id, { path }, _signal, _onUpdate, { cwd }) {
      return { content: [{ type: "text", text: await locate(editor, path, cwd) }], details: undefined };
    },
  });
}
