// Writes down what happens inside a Pi of any mode, for the guards, the steps and a failure's clues.
import { errorMonitor } from "node:events";
import { isatty } from "node:tty";
import { type ExtensionAPI, hasTrustRequiringProjectResources } from "@earendil-works/pi-coding-agent";
import { confineWrites } from "./confine.ts";
import { noteEvents } from "./events.ts";
import { Inspector } from "./inspector.ts";
import { note, noteError, noteIfSlow, noteOutput } from "./log.ts";
import { watchRunner } from "./runner.ts";

/** Where the one Inspector is kept, since each reload has new modules. */
const INSPECTOR = Symbol.for("pivi-e2e.monitor");

// No code throws these to say that it was cancelled.
const MISTAKES = [TypeError, ReferenceError, RangeError, SyntaxError];
// Only the engine says these. A library, given a bad URL or bad JSON, throws a mistake of another kind.
const SLIPS =
  /^Cannot (read|set|destructure|access|convert undefined)|is not (a function|a constructor|iterable)|^\S+ is not defined$|^Assignment to const|^Maximum call stack/;

async function watchProcess(inspector: Inspector): Promise<void> {
  // A compiled Pi does not run preload.cjs.
  delete process.env.PIVI_E2E_SHIMMED;
  process.on("exit", (code) => note("exit", { code }));
  process.on("uncaughtExceptionMonitor", (error) => note("crash", { text: error?.stack ?? String(error) }));
  process.stdout.on(errorMonitor, () => note("broken pipe", {}));
  const handling = new Set<{ name: string }>();
  // Pi ends by process.exit(). If Node runs out of work first, a promise was left that nothing can settle.
  let bound = false;
  process.on("beforeExit", () => {
    if (!bound) note("crash", { text: "Nothing was left that could end the loading of an extension." });
    for (const { name } of handling) note("crash", { text: `Nothing was left that could end a handler of ${name}.` });
  });
  let commands = 0;
  watchRunner({
    reported(error) {
      if (error.stack) note("stack", { text: error.error, stack: error.stack });
      note("error", { name: error.extensionPath, event: error.event, text: error.error });
    },
    thrown(error, inHandler) {
      const mistake = MISTAKES.some((kind) => error instanceof kind);
      const { message: text, stack } = error instanceof Error ? error : { message: String(error), stack: "" };
      note("stack", { text, stack, mistake, slip: mistake && SLIPS.test(text), inHandler });
    },
    shutdown: () => note("shutdown", {}),
    swallowed: noteError,
    called: ({ toolCallId, toolName, args }) =>
      note("call", { id: toolCallId, name: toolName, text: JSON.stringify(args) }),
    returned({ toolCallId, toolName, result, isError, parentToolCallId }, aborted) {
      const nested = parentToolCallId !== undefined;
      note("result", { id: toolCallId, name: toolName, text: textOf(result), failed: isError, aborted, nested });
    },
    commandBegun(name) {
      const id = String(++commands);
      note("command", { id, name });
      return () => note("command over", { id });
    },
    handling(name) {
      const handler = { name };
      const over = noteIfSlow("handler", handler);
      handling.add(handler);
      return () => handling.delete(handler) && over();
    },
    judge: confineWrites,
    bound(session) {
      bound = true;
      inspector.bound(session);
    },
    watchUI: (runner, ui, mode) => inspector.watchUI(runner, ui, mode),
    drawn: (where, component) => inspector.drawn(where, component),
    track: (name, run) => inspector.track(name, run),
  });
  // In RPC mode all such output passes the harness anyway.
  if (process.argv[process.argv.lastIndexOf("--mode") + 1] !== "rpc") noteOutput();
  if (isatty(0) && isatty(1)) await inspector.watchTerminal();
}

function textOf(result: { content?: { text?: string; mimeType?: string }[] } | undefined): string {
  const parts = Array.isArray(result?.content) ? result.content : [];
  return parts.map((part) => (part.mimeType ? `[${part.mimeType}]` : part.text)).join("\n");
}

export default async function (pi: ExtensionAPI): Promise<void> {
  const kept = globalThis as { [INSPECTOR]?: Inspector };
  // A reload runs this again.
  if (!kept[INSPECTOR]) {
    kept[INSPECTOR] = new Inspector();
    await watchProcess(kept[INSPECTOR]);
    // Until a session starts, Pi may be waiting to be told.
    note("session", { untrusted: hasTrustRequiringProjectResources(process.cwd()) });
  }
  const inspector = kept[INSPECTOR];
  inspector.emit = noteEvents(pi);
  pi.on("session_start", (_, ctx) => {
    const untrusted = !ctx.isProjectTrusted() && hasTrustRequiringProjectResources(ctx.cwd);
    note("session", { untrusted, name: ctx.sessionManager.getSessionFile() });
    inspector.loaded();
  });
}
