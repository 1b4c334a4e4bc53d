// Pi's own read tool, over the editor's buffers.
import { isUtf8 } from "node:buffer";
import { constants } from "node:fs";
import { access, open, readFile, stat } from "node:fs/promises";
import {
  createReadToolDefinition,
  detectSupportedImageMimeTypeFromFile,
  type ReadToolDetails,
  type ReadToolInput,
} from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";
import { digestOf, type Knowledge, type Sight, withSights } from "./knowledge.ts";

/** A buffer's text. `version` changes whenever the text does. */
export interface BufferText {
  text: string;
  version: string;
  unsaved: boolean;
}

const SNIFF_BYTES = 8000;
// The editor changes no larger file.
const MAX_BYTES = 16 * 1024 * 1024;

// Thrown out of Pi's tool to start it again with Pi's own file access, which streams a file of any size.
const ON_DISK = new Error("not in the editor");

async function refuseBinary(path: string): Promise<void> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(SNIFF_BYTES) }).finally(() => file.close());
  if (buffer.subarray(0, bytesRead).includes(0)) {
    throw new Error(`${path} is a binary file. Use a shell command to look into it.`);
  }
}

/** Nothing for an image, or for what is too large to edit. */
async function textOf(bridge: Bridge, path: string, signal?: AbortSignal): Promise<string | undefined> {
  const fromEditor = async (decode?: true) =>
    (await bridge.call<{ buffer?: BufferText }>("read", { path, decode }, { signal })).buffer?.text;
  const loaded = await fromEditor();
  if (loaded !== undefined) return loaded;
  await access(path, constants.R_OK);
  const file = await stat(path);
  if (!file.isFile() || (await detectSupportedImageMimeTypeFromFile(path))) return undefined;
  const bytes = file.size <= MAX_BYTES ? await readFile(path) : undefined;
  // The model must read another encoding as an edit will.
  const decoded = bytes && !isUtf8(bytes) ? await fromEditor(true) : undefined;
  if (decoded === undefined) await refuseBinary(path);
  return decoded ?? bytes?.toString();
}

function sightOf(path: string, text: string, input: ReadToolInput, details?: ReadToolDetails): Sight {
  const lines = text.trimEnd().split("\n").length;
  const first = Math.max((input.offset ?? 1) - 1, 0);
  const count = details?.truncation?.outputLines ?? input.limit ?? lines;
  return { by: "read", path, digest: digestOf(text), span: [first, first + count], lines };
}

export function readTool(bridge: Bridge, cwd: string, autoResizeImages: boolean, knowledge: Knowledge) {
  const own = createReadToolDefinition(cwd, { autoResizeImages });
  const execute: typeof own.execute = async (id, input, signal, onUpdate, ctx) => {
    let path = "";
    let text = "";
    const operations = {
      async access(place: string) {
        const found = await textOf(bridge, place, signal);
        path = place;
        if (found === undefined) throw ON_DISK;
        text = found;
      },
      readFile: async () => Buffer.from(text),
    };
    try {
      const result = await createReadToolDefinition(cwd, { operations }).execute(id, input, signal, onUpdate, ctx);
      return withSights(result, knowledge.note([sightOf(path, text, input, result.details)]));
    } catch (error) {
      if (error !== ON_DISK) throw error;
      const result = await own.execute(id, input, signal, onUpdate, ctx);
      // If it is ever small enough to be written, it has changed.
      return withSights(result, knowledge.note([{ by: "read", path, digest: "", span: [0, 0], lines: 1 }]));
    }
  };
  return { ...own, execute };
}
