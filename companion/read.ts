// Pi's own read tool, over the editor's buffers.
import { constants } from "node:fs";
import { access, open, stat } from "node:fs/promises";
import { createReadToolDefinition, detectSupportedImageMimeTypeFromFile } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";

/** A buffer's text. `version` changes whenever the text does. */
export interface BufferText {
  text: string;
  version: string;
  unsaved: boolean;
}

const SNIFF_BYTES = 8000;

// Thrown out of Pi's tool to start it again with Pi's own file access, which streams a file of any size.
const ON_DISK = new Error("not in the editor");

async function refuseBinary(path: string): Promise<void> {
  if (!(await stat(path)).isFile()) return;
  const file = await open(path);
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(SNIFF_BYTES) }).finally(() => file.close());
  if (buffer.subarray(0, bytesRead).includes(0) && !(await detectSupportedImageMimeTypeFromFile(path))) {
    throw new Error(`${path} is a binary file. Use a shell command to look into it.`);
  }
}

/** `seen` collects the versions that the model has read whole. */
export function readTool(bridge: Bridge, cwd: string, autoResizeImages: boolean, seen: Set<string>) {
  const own = createReadToolDefinition(cwd, { autoResizeImages });
  const execute: typeof own.execute = async (id, input, signal, onUpdate, ctx) => {
    let buffer: BufferText | undefined;
    const operations = {
      async access(path: string) {
        ({ buffer } = await bridge.call<{ buffer?: BufferText }>("read", { path, line: input.offset }, { signal }));
        if (buffer) return;
        await access(path, constants.R_OK);
        await refuseBinary(path);
        throw ON_DISK;
      },
      readFile: async () => Buffer.from(buffer?.text ?? ""),
    };
    try {
      const result = await createReadToolDefinition(cwd, { operations }).execute(id, input, signal, onUpdate, ctx);
      const [shown] = result.content;
      if (buffer?.unsaved && shown?.type === "text" && shown.text.startsWith(buffer.text.trimEnd())) {
        seen.add(buffer.version);
      }
      return result;
    } catch (error) {
      if (error !== ON_DISK) throw error;
      return own.execute(id, input, signal, onUpdate, ctx);
    }
  };
  return { ...own, execute };
}
