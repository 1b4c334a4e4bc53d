// Lays unsaved texts over the disk for one run of Pi's grep. Its ripgrep searches copies of them, and then the disk
// without their files. Pi reads both as one output, so every option, limit and notice stays its own.
import { AsyncLocalStorage } from "node:async_hooks";
import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { aroundSpawns, type Launch, shellWord } from "./spawns.ts";

/** The unsaved texts in what is searched. In a folder, no path has a link in it. */
export interface Overlay {
  root: string;
  isFile: boolean;
  onDisk: boolean;
  files: { path: string; text: string }[];
}

// What tells ripgrep to leave a file out. It reads these through links, and searches no link.
const IGNORE_RULES = [".git", ".jj", ".gitignore", ".ignore", ".rgignore"];

type Redirect = (launch: Launch) => Launch;
let redirects: AsyncLocalStorage<Redirect> | undefined;

function watchRipgrep(): AsyncLocalStorage<Redirect> {
  const storage = new AsyncLocalStorage<Redirect>();
  aroundSpawns((launch, spawn) => spawn((launch.args.includes("--json") && storage.getStore()?.(launch)) || launch));
  return storage;
}

/** Each text goes to its whole path below `mirror`, with the ignore rules of every folder above it. */
async function copy(files: Overlay["files"], mirror: string): Promise<void> {
  const folders = new Set<string>();
  for (const { path, text } of files) {
    await mkdir(join(mirror, dirname(path)), { recursive: true });
    await writeFile(join(mirror, path), text);
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  // The links come last, so that no text is written through one.
  for (const rules of [...folders].flatMap((folder) => IGNORE_RULES.map((name) => join(folder, name)))) {
    await symlink(rules, join(mirror, rules)).catch((error) => {
      if (error.code !== "EEXIST") throw error;
    });
  }
}

function overlaid(launch: Launch, { root, isFile, onDisk, files }: Overlay, mirror: string): Launch {
  const copies = join(mirror, root);
  if (isFile) return { ...launch, args: [...launch.args.slice(0, -1), copies] };
  if (!onDisk) return { ...launch, cwd: copies };
  const args = launch.args.slice(1);
  const leftOut = [...files.map(({ path }) => path), mirror].map(
    (path) => `--glob=!/${relative(root, path).replace(/[\\*?[\]{}\s]/g, "\\$&")}`,
  );
  // Of two globs the later wins. The last three arguments are `--`, the pattern and the folder.
  const ofDisk = args.toSpliced(-3, 0, ...leftOut);
  const [first, second] = [args, ofDisk].map((words) => [launch.file, ...words].map(shellWord).join(" "));
  const script = `(cd ${shellWord(copies)} && exec ${first}) || [ $? = 1 ] || exit 2; exec ${second}`;
  return { ...launch, file: "/bin/sh", args: ["sh", "-c", script] };
}

/** `applied` is false if `search` ran no ripgrep that could be redirected, and so saw only the disk. */
export async function withOverlay<Result>(overlay: Overlay, search: () => Promise<Result>) {
  redirects ??= watchRipgrep();
  const mirror = await realpath(await mkdtemp(join(tmpdir(), "pivi-grep-")));
  let applied = false;
  const redirect: Redirect = (launch) => {
    applied = true;
    return overlaid(launch, overlay, mirror);
  };
  try {
    await copy(overlay.files, mirror);
    const result = await redirects.run(redirect, search);
    return { result, applied };
  } finally {
    await rm(mirror, { recursive: true, force: true });
  }
}
