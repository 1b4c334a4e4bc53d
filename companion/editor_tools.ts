// The tools that act on the editor. Each is one call over the bridge, whose result is the text for the model.
import { StringEnum } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type TSchema, Type } from "typebox";
import type { Bridge } from "./bridge.ts";
import { withLocated } from "./paths.ts";

// Every request carries each word of a tool's definition, so they are few.
export interface EditorTool {
  name: string;
  description: string;
  parameters: TSchema;
}

export const path = Type.String();
export const line = Type.Integer({ minimum: 1 });
const severity = StringEnum(["error", "warning", "info", "hint"] as const);

/** These change nothing, so the help agent has them too. */
export const READ_ONLY_TOOLS: EditorTool[] = [
  {
    name: "nvim_help",
    description: "Read a :help tag of the user's Neovim or its plugins",
    parameters: Type.Object({ tag: Type.String() }),
  },
  {
    name: "nvim_buffers",
    description: "List the user's open buffers",
    parameters: Type.Object({}),
  },
  {
    name: "nvim_diagnostics",
    description: "Read the diagnostics of open files, from `severity` up",
    parameters: Type.Object({ path: Type.Optional(path), severity: Type.Optional(severity) }),
  },
];

const ACTING_TOOLS: EditorTool[] = [
  {
    name: "nvim_open",
    description: "Show the user a place, when they ask to see it",
    parameters: Type.Object({ path, line: Type.Optional(line), column: Type.Optional(line) }),
  },
  {
    name: "nvim_findings",
    description: "Hand the user a list of places. Diagnostics replace your earlier ones",
    parameters: Type.Object({
      destination: Type.Optional(StringEnum(["quickfix", "location_list", "diagnostics"] as const)),
      title: Type.Optional(Type.String()),
      findings: Type.Array(
        Type.Object({
          path,
          line,
          column: Type.Optional(line),
          message: Type.String(),
          severity: Type.Optional(severity),
        }),
        { maxItems: 10000 },
      ),
    }),
  },
  {
    name: "nvim_lua",
    description:
      "Run Lua in the user's window, for what it returns and prints. It must not wait for input or edit files",
    parameters: Type.Object({ code: Type.String() }),
  },
];

/** `fixed` joins the model's arguments. */
export function addEditorTool(pi: ExtensionAPI, bridge: Bridge, tool: EditorTool, operation = tool.name, fixed = {}) {
  pi.registerTool({
    ...tool,
    label: tool.name,
    async execute(call, args, signal, _onUpdate, { cwd }) {
      const located = await withLocated(bridge, args as object, cwd);
      const text = await bridge.call<string>(operation, { ...located, ...fixed, call }, { signal });
      return { content: [{ type: "text", text }], details: undefined };
    },
  });
}

export function addEditorTools(pi: ExtensionAPI, bridge: Bridge): void {
  const tools = bridge.role === "help" ? READ_ONLY_TOOLS : [...READ_ONLY_TOOLS, ...ACTING_TOOLS];
  for (const tool of tools) addEditorTool(pi, bridge, tool);
}
