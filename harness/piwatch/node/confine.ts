// Keeps the model's write and edit inside the sandbox, whatever path or link they are given.
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ToolCallEvent, ToolCallEventResult } from "@earendil-works/pi-coding-agent";

// Linux gives up on a chain of links at this length.
const MAX_LINKS = 40;

/** Where a write would land, also if the file or a link's target is still to be made. */
function writeTarget(path: string, links = 0): string {
  if (existsSync(path)) return realpathSync(path);
  const folder = writeTarget(dirname(path), links);
  const place = join(folder, basename(path));
  const isLink = existsSync(folder) && lstatSync(folder).isDirectory() && lstatSync(place, { throwIfNoEntry: false });
  return isLink && links < MAX_LINKS ? writeTarget(resolve(folder, readlinkSync(place)), links + 1) : place;
}

function absolute(written: string, cwd: string): string {
  const path = written.replace(/^@/, "").replace(/^~(?=\/|$)/, homedir);
  return path.startsWith("file://") ? fileURLToPath(path) : resolve(cwd, path);
}

/** The scripted model's results.ts keeps there the calls that get a result and do not run. */
const RESULTS = Symbol.for("pivi-e2e.results");

export function confineWrites(call: ToolCallEvent, cwd: string): ToolCallEventResult | undefined {
  const { toolName, toolCallId, input } = call;
  if ((globalThis as { [RESULTS]?: { diverted: Set<string> } })[RESULTS]?.diverted.has(toolCallId)) return undefined;
  const { path } = input as { path?: unknown };
  if ((toolName !== "write" && toolName !== "edit") || typeof path !== "string") return undefined;
  const place = writeTarget(absolute(path, cwd));
  const inside = place.startsWith(`${process.env.PIVI_E2E_SANDBOX}/`);
  return inside ? undefined : { block: true, reason: `pivi-e2e: ${place} is outside the sandbox` };
}
