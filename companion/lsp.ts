// The tools that go through the user's language servers, and the word on new errors in the result of a change.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { Bridge } from "./bridge.ts";
import { addEditorTool, type EditorTool, line, path } from "./editor_tools.ts";
import { type Knowledge, withSights } from "./knowledge.ts";
import { locate, withLocated } from "./paths.ts";
import { applyRename, type RenamedFile } from "./rename.ts";

type Watch = (call: string, paths: string[], signal: AbortSignal | undefined) => Promise<void>;

const symbol = { path, line, symbol: Type.String({ minLength: 1 }), occurrence: Type.Optional(line) };

const QUERIES: Record<string, Omit<EditorTool, "name">> = {
  definition: { description: "LSP: find the definition of a symbol on that line", parameters: Type.Object(symbol) },
  references: { description: "LSP: list a symbol's uses", parameters: Type.Object(symbol) },
  hover: { description: "LSP: read a symbol's type and docs", parameters: Type.Object(symbol) },
  symbols: {
    description: "LSP: outline `path`, or search the project for `query`",
    parameters: Type.Object({ path: Type.Optional(path), query: Type.Optional(Type.String()) }),
  },
};

/** Adds the new errors to the result of each watched call. Every edit and write is watched. */
function reportNewErrors(pi: ExtensionAPI, bridge: Bridge): Watch {
  const watched = new Set<string>();
  // Whatever goes wrong with this check, the change itself stands.
  const watch: Watch = async (call, paths, signal) => {
    if (await bridge.call<boolean>("lsp_watch", { call, paths }, { signal }).catch(() => false)) watched.add(call);
  };
  const report = (call: string, changed: boolean, signal?: AbortSignal) =>
    bridge
      .call<{ text: string; count?: number } | false>("lsp_errors", { call, changed }, { signal })
      .catch(() => false as const);

  pi.on("tool_call", async ({ toolName, toolCallId, input }, ctx) => {
    if (toolName !== "edit" && toolName !== "write") return;
    const file = await locate(bridge, String(input.path), ctx.cwd).catch(() => undefined);
    if (file) await watch(toolCallId, [file], ctx.signal);
  });
  pi.on("tool_result", async ({ toolCallId, isError, content, details }, ctx) => {
    if (isError || !watched.delete(toolCallId)) return undefined;
    if (ctx.signal?.aborted) {
      // The change stands, so its errors go with the next prompt.
      bridge.call("lsp_errors", { call: toolCallId, changed: true, aborted: true }).catch(() => {});
      return undefined;
    }
    const errors = await report(toolCallId, true, ctx.signal);
    if (!errors) return undefined;
    return {
      content: [...content, { type: "text", text: errors.text }],
      details: errors.count ? { ...(details as object), newErrors: errors.count } : details,
    };
  });
  // A call that another extension blocks has no tool_result.
  pi.on("tool_execution_end", ({ toolCallId }) => {
    if (watched.delete(toolCallId)) void report(toolCallId, false);
  });
  return watch;
}

export function addLanguageTools(pi: ExtensionAPI, bridge: Bridge, knowledge: Knowledge): void {
  for (const [kind, tool] of Object.entries(QUERIES)) {
    addEditorTool(pi, bridge, { name: `nvim_${kind}`, ...tool }, "lsp_query", { kind });
  }
  const watch = reportNewErrors(pi, bridge);
  pi.registerTool({
    name: "nvim_rename",
    label: "nvim_rename",
    description: "LSP: rename a symbol in every file, and save. Prefer it to edits",
    parameters: Type.Object({ ...symbol, newName: Type.String({ minLength: 1 }) }),
    // An edit beside it would change the texts that the server has worked from.
    executionMode: "sequential",
    async execute(call, args, signal, _onUpdate, { cwd }) {
      const located = await withLocated(bridge, args, cwd);
      const { files, notes } = await bridge.call<{ files: RenamedFile[]; notes: string[] }>("lsp_rename", located, {
        signal,
      });
      await watch(
        call,
        files.map((file) => file.path),
        signal,
      );
      const { lines, savedWithUnsaved, sights } = await applyRename(bridge, files, call, signal);
      const text = [...lines, ...notes].join("\n");
      return withSights({ content: [{ type: "text", text }], details: { savedWithUnsaved } }, knowledge.note(sights));
    },
  });
}
