// Which file a path of the model's means. Pi's releases differ in that, so the running Pi's own read is asked.
import { lstat } from "node:fs/promises";
import { relative, resolve } from "node:path";
import {
  createReadToolDefinition,
  type ExtensionAPI,
  type ExtensionToolContext,
} from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";

const ABSENT = Object.assign(new Error("no such file"), { code: "ENOENT" });

/** The places where Pi's read looks for a path, in its order. Told that each is absent, it tries them all. */
async function placesTried(path: string, cwd: string): Promise<[string, ...string[]]> {
  const tried: string[] = [];
  const absent = async (place: string): Promise<never> => {
    tried.push(place);
    throw ABSENT;
  };
  const read = createReadToolDefinition(cwd, { operations: { access: absent, readFile: absent } });
  const failure = await read
    .execute("", { path }, undefined, undefined, { cwd } as ExtensionToolContext)
    .catch((error) => error);
  const [first, ...rest] = tried;
  if (first === undefined) throw failure instanceof Error ? failure : new Error(`Pi's read did not look for ${path}.`);
  return [first, ...rest];
}

/** The absolute path of what read finds, on the disk or among the buffers. If it finds nothing, of a new file. */
export async function locate(bridge: Bridge, path: string, cwd: string): Promise<string> {
  const places = await placesTried(path, cwd);
  for (const place of places.length > 1 ? places : []) {
    const onDisk = await lstat(place).then(Boolean, (error) => error.code !== ABSENT.code);
    if (onDisk || (await bridge.call<boolean>("is_unsaved", { path: place }))) return place;
  }
  return places[0];
}

/** Points the operations of Pi's edit or write at the file that read finds for `path`. */
export function onLocated<Operations extends object>(
  bridge: Bridge,
  path: string,
  cwd: string,
  operations: Operations,
): Operations {
  // Looked for only once the tool has its turn at the file, so that changes keep their order.
  let place: Promise<string> | undefined;
  const pointed = Object.entries(operations).map(([name, operation]) => {
    const onFile = async (_path: string, ...rest: unknown[]) => {
      place ??= locate(bridge, path, cwd);
      return operation(await place, ...rest);
    };
    return [name, name === "mkdir" ? operation : onFile];
  });
  return Object.fromEntries(pointed);
}

interface WithPaths {
  path?: unknown;
  findings?: WithPaths[];
}

async function locateAll(bridge: Bridge, args: WithPaths, cwd: string): Promise<Map<unknown, string>> {
  const places = new Map<unknown, string>();
  for (const { path } of [args, ...(args.findings ?? [])]) {
    if (typeof path === "string" && path !== "" && !places.has(path)) places.set(path, await locate(bridge, path, cwd));
  }
  return places;
}

/** A tool's arguments, with every path absolute. */
export async function withLocated(bridge: Bridge, args: WithPaths, cwd: string): Promise<object> {
  const places = await locateAll(bridge, args, cwd);
  const placed = (holder: WithPaths) => ({ ...holder, path: places.get(holder.path) ?? holder.path });
  return { ...placed(args), findings: args.findings?.map(placed) };
}

/** Stores with a result what its call's paths meant, where that is not plain. The transcript opens those. */
export function recordPlaces(pi: ExtensionAPI, bridge: Bridge): void {
  pi.on("tool_result", async ({ toolName, input, details = {} }, { cwd }) => {
    if (!/^(read|edit|write|grep|nvim_\w+)$/.test(toolName) || details?.constructor !== Object) return undefined;
    // A path that Pi refuses has failed the call already.
    const places = await locateAll(bridge, input, cwd).catch(() => []);
    const located = [...places]
      .filter(([path, place]) => place !== resolve(cwd, String(path)))
      .map(([path, place]) => [path, place.startsWith(`${cwd}/`) ? `./${relative(cwd, place)}` : place]);
    return located.length > 0 ? { details: { ...details, located: Object.fromEntries(located) } } : undefined;
  });
}
