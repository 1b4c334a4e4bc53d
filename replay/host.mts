// Hosts one component for module.go. Descriptor 3 brings lists of steps and descriptor 4 takes a reply
// to each step, all as lines of JSON, so standard output is the module's to print on.
import { readSync, writeSync } from "node:fs";
import { createRequire, flushCompileCache } from "node:module";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import {
  Player,
  type ReplayComponent,
  type ReplayFactory,
  type Stage,
  type Step,
  show,
} from "../npm/src/replay/player.mts";

interface Setup {
  module: string;
  piPackage: string;
  compiled: string;
  stage: Stage;
}

const REQUESTS = 3;
const REPLIES = 4;
const LINE_FEED = 10;

const setup: Setup = JSON.parse(process.argv[2] ?? "");
const player = new Player(setup.stage, { refuse: fail, threw, rejected: threw });
// A module may replace process.exit.
const exit = process.exit.bind(process);
const ownFolder = new URL(".", import.meta.url).href;

function send(reply: { lines?: string[]; error?: string }): void {
  const bytes = Buffer.from(`${JSON.stringify({ ...reply, renders: player.takeRenders() })}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(REPLIES, bytes, sent);
}

/** Blocks, so that no timer of the module's fires between two lists. */
function receive(): Step[] {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== LINE_FEED) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const size = readSync(REQUESTS, chunk);
    if (size === 0) exit(0);
    chunks.push(chunk.subarray(0, size));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}

function fail(error: string): never {
  send({ error });
  return exit(1);
}

/** Of the stack, it keeps the first few places in the user's own code. */
function threw(who: string, thrown: unknown): never {
  if (!(thrown instanceof Error)) return fail(`${who} threw ${show(thrown)}`);
  const places = (thrown.stack ?? "")
    .split("\n")
    .filter((line) => /^ +at .*\//.test(line) && !/node:|node_modules/.test(line) && !line.includes(ownFolder))
    // Compiling keeps the lines, but moves the columns.
    .map((line) => line.replace(/:\d+(\)?)$/, "$1"));
  const message = `${thrown.name}: ${thrown.message.split("\nRequire stack:")[0]}`.slice(0, 2000).trimEnd();
  return fail([`${who} threw ${message}`, ...places.slice(0, 3)].join("\n"));
}

/** Imports a module as Pi imports an extension: with jiti, and Pi's own copies of its packages. */
async function importLikePi(path: string): Promise<unknown> {
  const inPi = (file: string) => join(setup.piPackage, "dist", file);
  const require = createRequire(inPi("index.js"));
  const { createJiti }: typeof import("jiti") = require("jiti");
  const options = { fsCache: setup.compiled, moduleCache: false };
  const resolver = createJiti(inPi("index.js"), options);
  const locate = (name: string) => fileURLToPath(resolver.esmResolve(name));

  const packages: Record<string, string> = {
    "pi-coding-agent": inPi("index.js"),
    "pi-ai": inPi("core/extensions/pi-ai-extension-view.js"),
    "pi-ai/compat": inPi("core/extensions/pi-ai-extension-view.js"),
  };
  for (const name of ["pi-tui", "pi-agent-core", "pi-ai/models", "pi-ai/oauth", "pi-ai/providers/all"]) {
    packages[name] = locate(`@earendil-works/${name}`);
  }
  const alias: Record<string, string> = {};
  for (const [name, file] of Object.entries(packages)) {
    alias[`@earendil-works/${name}`] = alias[`@mariozechner/${name}`] = file;
  }
  for (const name of ["typebox", "typebox/compile", "typebox/value"]) {
    alias[name] = alias[`@sinclair/${name}`] = require.resolve(name);
  }
  startThemeOnFirstUse(() => require(inPi("modes/interactive/theme/theme.js")).initTheme("dark"));
  return createJiti(inPi("index.js"), { ...options, alias }).import(path, { default: true });
}

/** Pi's theme helpers throw until a theme is set, and loading one is too slow to do for every module. */
function startThemeOnFirstUse(start: () => void): void {
  let theme: unknown;
  Object.defineProperty(globalThis, Symbol.for("@earendil-works/pi-coding-agent:theme"), {
    get() {
      if (!theme) start();
      return theme;
    },
    set(chosen) {
      theme = chosen;
    },
  });
}

async function load(): Promise<ReplayComponent> {
  const factory = await importLikePi(setup.module).catch((thrown) => threw("loading it", thrown));
  if (typeof factory !== "function" || /^class\b/.test(String(factory))) {
    fail(`its default export must be a function that takes the host and returns a component; found ${show(factory)}`);
  }
  return player.create(factory as ReplayFactory);
}

process.on("uncaughtException", (thrown) => threw("a timer or callback of the module", thrown));
process.on("unhandledRejection", (thrown) => threw("a promise made now or earlier", thrown));
process.on("beforeExit", () => fail("it waits for a promise that never settles"));

const component = await load();
// Node would write its cache at exit, but this process is killed.
flushCompileCache();
send({});
for (;;) {
  const steps = receive();
  for (const step of steps) {
    const lines = await player.play(component, step);
    // Node reports a stray rejection only when its loop turns.
    if (step === steps.at(-1)) await setImmediate();
    send({ lines });
  }
}
