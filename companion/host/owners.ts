// Tells from a stack which extension some code belongs to, and names it as its user knows it.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Insides } from "./pi_insides.ts";

type Extension = ReturnType<Insides["extensions"]>[number];

const COMPANION = fileURLToPath(new URL("..", import.meta.url));
const UNTELLING_FOLDERS = /^(src|dist|lib|build|extensions?)$/;
const STACK_DEPTH = 40;

export const UNKNOWN = "an extension";

const isIndex = (path: string) => basename(path).startsWith("index.");

/** Pi's own tools and the companion's are no extension of the user's. */
export function isForeign(path: string): boolean {
  return !path.startsWith(COMPANION) && !path.startsWith("builtin:");
}

export function nameOf(path: string): string {
  const installed = /.*\/node_modules\/(?:@[^/]+\/)?([^/@]+)\/(?!examples\/)/.exec(path)?.[1];
  if (installed) return installed;
  if (!isIndex(path)) return basename(path);
  return (
    path
      .split(sep)
      .slice(0, -1)
      .findLast((folder) => !UNTELLING_FOLDERS.test(folder)) ?? path
  );
}

const realPaths = new Map<string, string>();

/** As a stack names it. */
function real(path: string): string {
  if (!realPaths.has(path)) realPaths.set(path, existsSync(path) ? realpathSync(path) : path);
  return realPaths.get(path) ?? path;
}

function folderOf({ path, sourceInfo }: Extension): string | undefined {
  const folder = (sourceInfo.origin === "package" && sourceInfo.baseDir) || (isIndex(path) && dirname(path));
  return folder ? real(folder) + sep : undefined;
}

export function ownerOf(stack: string, extensions: Extension[]): string {
  const foreign = extensions
    .filter(({ path }) => isForeign(path))
    .map((extension) => ({ path: extension.path, file: real(extension.path), folder: folderOf(extension) }));
  for (const frame of stack.split("\n").filter((line) => line.trimStart().startsWith("at "))) {
    const owner =
      foreign.find(({ file }) => frame.includes(`${file}:`)) ??
      foreign.find(({ folder }) => folder && frame.includes(folder)) ??
      // What Pi loads may only export what a file of the same name has.
      foreign.find(
        ({ path }) => !isIndex(path) && !frame.includes(COMPANION) && frame.includes(`${sep}${basename(path)}:`),
      );
    if (owner) return nameOf(owner.path);
  }
  return UNKNOWN;
}

export function stackOfCaller(): string {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = STACK_DEPTH;
  const { stack = "" } = new Error();
  Error.stackTraceLimit = limit;
  return stack;
}
