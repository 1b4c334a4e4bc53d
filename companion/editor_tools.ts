// The tools that act on the editor. Each is one call over the bridge, whose result is the text for the model.
import { StringEnum } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type TSchema, Type } from "typebox";
import type { Bridge } from "./bridge.ts";
import { withLocated } from "./paths.ts";

export interface EditorTool {
  name: string;
  summary: string;
  detail: string;
  parameters: TSchema;
}

export const path = Type.String({ description: "A file's path, absolute or relative to the working folder" });
export const line = Type.Integer({ minimum: 1, description: "Counted from 1" });
const column = Type.Integer({ minimum: 1, description: "In bytes, counted from 1" });
const severity = StringEnum(["error", "warning", "info", "hint"] as const);

/** These change nothing, so the help agent has them too. */
export const READ_ONLY_TOOLS: EditorTool[] = [
  {
    name: "nvim_help",
    summary: "Read the help of the user's Neovim and of their installed plugins",
    detail: "Give a tag as after :help, such as 'wrap', :write or nvim_open_win(). An unknown tag gets near matches.",
    parameters: Type.Object({ tag: Type.String() }),
  },
  {
    name: "nvim_buffers",
    summary: "List the buffers that are open in the user's Neovim",
    detail: "Each comes with its path, filetype and length, and whether it is current, visible or unsaved.",
    parameters: Type.Object({}),
  },
  {
    name: "nvim_diagnostics",
    summary: "Read the diagnostics that the user's Neovim shows",
    detail: "They come from language servers and linters, for open files only. `severity` is the least that counts.",
    parameters: Type.Object({ path: Type.Optional(path), severity: Type.Optional(severity) }),
  },
];

const ACTING_TOOLS: EditorTool[] = [
  {
    name: "nvim_open",
    summary: "Show the user a place in a file in their Neovim",
    detail: "Use it when they ask to see something. To look at a file yourself, use read.",
    parameters: Type.Object({ path, line: Type.Optional(line), column: Type.Optional(column) }),
  },
  {
    name: "nvim_findings",
    summary: "Hand the user a list of places, such as review findings, in their Neovim",
    detail:
      "They go to the quickfix list (the default), the location list of the user's window, or diagnostics. " +
      "Diagnostics replace those that you gave before, so an empty list clears them.",
    parameters: Type.Object({
      destination: Type.Optional(StringEnum(["quickfix", "location_list", "diagnostics"] as const)),
      title: Type.Optional(Type.String()),
      findings: Type.Array(
        Type.Object({
          path,
          line,
          column: Type.Optional(column),
          message: Type.String(),
          severity: Type.Optional(severity),
        }),
        { maxItems: 10000 },
      ),
    }),
  },
  {
    name: "nvim_lua",
    summary: "Run Lua in the user's Neovim",
    detail:
      "The code is an expression or a chunk, and runs with the user's own window as the current one. " +
      "You get what it returns and prints. It must not wait for input. To change a file, use edit.",
    parameters: Type.Object({ code: Type.String() }),
  },
];

/** What Pi is told of a tool. */
export function describe({ name, summary, detail }: Omit<EditorTool, "parameters">) {
  return { name, label: name, description: `${summary}. ${detail}`, promptSnippet: summary };
}

/** `fixed` joins the model's arguments. */
export function addEditorTool(pi: ExtensionAPI, bridge: Bridge, tool: EditorTool, operation = tool.name, fixed = {}) {
  pi.registerTool({
    ...describe(tool),
    parameters: tool.parameters,
    async execute(_id, args, signal, _onUpdate, { cwd }) {
      const located = await withLocated(bridge, args as object, cwd);
      const text = await bridge.call<string>(operation, { ...located, ...fixed }, { signal });
      return { content: [{ type: "text", text }], details: undefined };
    },
  });
}

export function addEditorTools(pi: ExtensionAPI, bridge: Bridge): void {
  const tools = bridge.role === "help" ? READ_ONLY_TOOLS : [...READ_ONLY_TOOLS, ...ACTING_TOOLS];
  for (const tool of tools) addEditorTool(pi, bridge, tool);
}
