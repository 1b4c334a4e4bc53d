// `/flood depth` and `/flood size` write a record past that limit to Pi's output.
import { randomBytes } from "node:crypto";
import { writeSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

function writeAll(bytes: Buffer): void {
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(1, bytes, at);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
    }
  }
}

async function flood(limit: string): Promise<void> {
  writeAll(Buffer.from('{"type":"flood","data":'));
  if (limit === "depth") {
    writeAll(Buffer.from(`${"[".repeat(1000)}${"]".repeat(1000)}}\n`));
    return;
  }
  // Lua keeps equal strings once, so no two pieces are alike.
  const piece = Buffer.from(randomBytes(1 << 19).toString("hex"));
  for (let count = 0; count < 1000; count++) {
    for (let at = 0; at < piece.length; at += 4096) piece.write(String(count), at);
    writeAll(piece);
    await new Promise(setImmediate);
  }
}

export default function (pi: ExtensionAPI): void {
  pi.registerCommand("flood", { handler: flood });
}
