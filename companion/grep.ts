// Pi's own grep tool, over the editor's unsaved text.
import { pathToFileURL } from "node:url";
import { createGrepToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";
import { type Overlay, withOverlay } from "./overlay.ts";
import { locate } from "./paths.ts";

interface Unsaved extends Overlay {
  /** The names of the files whose unsaved text is too large to hand over. */
  tooLarge: string[];
}

// Pi's terminal has no grep by default, so each word of it is a cost that pivi adds to every request.
const DESCRIPTION = "Search files for a regex, with ripgrep. Respects .gitignore; 100 matches by default";

function undescribed<Schema extends { properties: object }>(schema: Schema): Schema {
  const bare = Object.entries(schema.properties).map(([name, { description: _, ...rest }]) => [name, rest]);
  return { ...schema, properties: Object.fromEntries(bare) };
}

export function grepTool(bridge: Bridge, cwd: string) {
  const own = createGrepToolDefinition(cwd);
  const execute: typeof own.execute = async (id, input, signal, onUpdate, ctx) => {
    const path = await locate(bridge, input.path || ".", cwd);
    // As a URL, the path is not respelled a second time.
    const search = (tool = own) =>
      tool.execute(id, { ...input, path: pathToFileURL(path).href }, signal, onUpdate, ctx);
    const withGap = (result: Awaited<ReturnType<typeof search>>, gap: string) => ({
      ...result,
      content: [...result.content, { type: "text" as const, text: `[Unsaved text was not searched: ${gap}]` }],
    });

    const unsaved = await bridge.call<Unsaved>("unsaved_texts", { path }, { signal }).catch((error: Error) => error);
    if (unsaved instanceof Error) return withGap(await search(), unsaved.message);
    const overlaid = createGrepToolDefinition(cwd, { operations: { isDirectory: () => !unsaved.isFile } });
    const { result, applied } =
      unsaved.files.length > 0
        ? await withOverlay(unsaved, () => search(overlaid))
        : { result: await search(), applied: true };
    if (!applied) return withGap(result, "this Pi does not start ripgrep as pivi expects.");
    return unsaved.tooLarge.length > 0 ? withGap(result, `it is too large in ${unsaved.tooLarge.join(", ")}.`) : result;
  };
  const { promptSnippet: _, parameters, ...rest } = own;
  return { ...rest, description: DESCRIPTION, parameters: undescribed(parameters), execute };
}
