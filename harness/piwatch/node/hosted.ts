// Follows what waits for the user in a Pi whose host gives extensions a terminal's interface in RPC mode. No record
// tells of that. It goes to the log, since Pi may be blocked from the next moment on. ../waits.go reads it.
import childProcess, { type ChildProcess, type StdioOptions } from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { setImmediate as nextTurn } from "node:timers/promises";
import { BorderedLoader, type ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { isPassive } from "./dialogs.ts";
import { noteSpan, noteWork } from "./log.ts";

function sharesInput(args: unknown[]): boolean {
  const options = args.find((each) => each && typeof each === "object" && !Array.isArray(each));
  const { stdio } = (options ?? {}) as { stdio?: StdioOptions };
  const input: unknown = Array.isArray(stdio) ? stdio[0] : stdio;
  return input === "inherit" || input === 0 || input === process.stdin;
}

export class Hosted {
  readonly #open = new Set<() => void>();
  readonly #inRun: () => boolean;

  /** It is made once the host has set itself up, so it sees each call before the host's wrappers change that. */
  constructor(inRun: () => boolean) {
    this.#inRun = inRun;
    for (const name of ["spawnSync", "execSync", "execFileSync"] as const) {
      const apply: ProxyHandler<(typeof childProcess)[typeof name]>["apply"] = (run, self, args) => {
        const over = sharesInput(args) ? this.#begin("blocking program") : undefined;
        try {
          return Reflect.apply(run, self, args);
        } finally {
          over?.();
        }
      };
      Object.assign(childProcess, { [name]: new Proxy(childProcess[name], { apply }) });
    }
    childProcess.spawn = new Proxy(childProcess.spawn, {
      apply: (spawn, self, args) => {
        const shares = sharesInput(args);
        const child: ChildProcess = Reflect.apply(spawn, self, args);
        if (shares && child.pid !== undefined) child.once("exit", this.#begin("program"));
        return child;
      },
    });
    syncBuiltinESMExports();
  }

  /** The components of extensions that have been replaced wait for nobody. */
  abandon(): void {
    for (const over of this.#open) over();
  }

  watch(ui: ExtensionUIContext): ExtensionUIContext {
    return {
      ...ui,
      custom: (create, options) => {
        let closed = false;
        let over: (() => void) | undefined;
        const close = () => {
          closed = true;
          over?.();
        };
        const tracked: typeof create = (tui, theme, keybindings, done) => {
          const made = (async () =>
            create(tui, theme, keybindings, (result) => {
              // At once, since the host may tell of the key's end before the promise settles.
              close();
              done(result);
            }))();
          noteWork("a component's factory", async () => {
            const component = await made;
            // The host draws the first frame meanwhile.
            await nextTurn();
            if (closed || component instanceof BorderedLoader) return;
            over = this.#begin(isPassive(options?.overlayOptions) ? "passive overlay" : "component");
          }).catch(() => {}); // The host gets the same failure.
          return made;
        };
        return ui.custom(tracked, options).finally(close);
      },
    };
  }

  #begin(name: string): () => void {
    const end = noteSpan("wait", { name, inRun: this.#inRun() });
    const over = () => {
      if (this.#open.delete(over)) end();
    };
    this.#open.add(over);
    return over;
  }
}
