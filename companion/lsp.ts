// The tools that go through the user's language servers, and the word on new errors in the result of a change.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { Bridge } from "./bridge.ts";
import { applyText } from "./edit.ts";
import { addEditorTool, describe, type EditorTool, line, path } from "./editor_tools.ts";
import { locate, withLocated } from "./paths.ts";

interface RenamedFile {
  path: string;
  name: string;
  text: string;
  version: string;
  count: number;
  /** As many of its `count` places as there is room to list. */
  places: string[];
}

type Watch = (call: string, paths: string[], signal: AbortSignal | undefined) => Promise<void>;

const symbol = {
  path,
  line,
  symbol: Type.String({ minLength: 1, description: "The name as it is written on that line" }),
  occurrence: Type.Optional(Type.Integer({ minimum: 1, description: "Which one, if the line has it more than once" })),
};

const QUERIES: Record<string, Omit<EditorTool, "name">> = {
  definition: {
    summary: "Find where a symbol is defined, with the user's language server",
    detail: "Name any place where it is used. It also finds definitions in libraries.",
    parameters: Type.Object(symbol),
  },
  references: {
    summary: "List the uses of a symbol, with the user's language server",
    detail: "Unlike grep, it leaves out other things of the same name.",
    parameters: Type.Object(symbol),
  },
  hover: {
    summary: "Read a symbol's type and documentation, from the user's language server",
    detail: "Name any place where it is used.",
    parameters: Type.Object(symbol),
  },
  symbols: {
    summary: "Outline a file, or search the project's symbols by name, with the user's language server",
    detail:
      "`path` alone gives that file's outline. `query` searches the project, with the servers of `path` if given.",
    parameters: Type.Object({ path: Type.Optional(path), query: Type.Optional(Type.String()) }),
  },
};

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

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
    if (isError || ctx.signal?.aborted || !watched.delete(toolCallId)) return undefined;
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

/** Once one file has changed, it goes on past those that fail or are rejected, and names them. */
async function applyRename(bridge: Bridge, files: RenamedFile[], call: string, signal: AbortSignal | undefined) {
  const done: RenamedFile[] = [];
  const remarks: string[] = [];
  let touched = false;
  let savedWithUnsaved: true | undefined;
  for (const file of files) {
    try {
      const saved = await applyText(bridge, { path: file.path, text: file.text, version: file.version, call }, signal);
      if (saved.stale) throw new Error("The user changed it meanwhile.");
      touched = true;
      savedWithUnsaved ??= saved.withUnsaved;
      if (!saved.partial) done.push(file);
      remarks.push(...saved.remarks.map((remark) => `In ${file.name}: ${remark}`));
    } catch (error) {
      const reason = `Not renamed in ${file.name}: ${(error as Error).message}`;
      if (!touched) throw new Error(`${reason}\nNo other file was changed.`);
      remarks.push(reason);
    }
  }
  const count = done.reduce((sum, file) => sum + file.count, 0);
  const places = done.flatMap((file) => file.places);
  const where =
    done.length < files.length ? `only ${done.length} of ${files.length} files` : counted(done.length, "file");
  const more = count > places.length ? [`[and ${count - places.length} more]`] : [];
  return {
    lines: [`Renamed ${counted(count, "place")} in ${where}:`, ...places, ...more, ...remarks],
    savedWithUnsaved,
  };
}

export function addLanguageTools(pi: ExtensionAPI, bridge: Bridge): void {
  for (const [kind, tool] of Object.entries(QUERIES)) {
    addEditorTool(pi, bridge, { name: `nvim_${kind}`, ...tool }, "lsp_query", { kind });
  }
  const watch = reportNewErrors(pi, bridge);
  pi.registerTool({
    ...describe({
      name: "nvim_rename",
      summary: "Rename a symbol in the whole project, with the user's language server",
      detail: "Prefer it to edits by hand. It changes and saves each file as edit does, and moves no file.",
    }),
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
      const { lines, savedWithUnsaved } = await applyRename(bridge, files, call, signal);
      return { content: [{ type: "text", text: [...lines, ...notes].join("\n") }], details: { savedWithUnsaved } };
    },
  });
}
