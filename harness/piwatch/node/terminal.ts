// The one use of the insides of Pi's terminal mode. It has no stream of records as RPC mode has, so what is in flight
// is learnt by wrapping the methods that begin work. ../../piterm is the other side.
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  AgentSession,
  AgentSessionRuntime,
  ExtensionRunner,
  InteractiveMode,
  ModelRuntime,
} from "@earendil-works/pi-coding-agent";
import { type Component, Editor, ProcessTerminal, StdinBuffer, type TUI } from "@earendil-works/pi-tui";
import { Dialogs } from "./dialogs.ts";
import type { Link } from "./link.ts";
import { note } from "./log.ts";
import { Work } from "./work.ts";

const MARK = "\x1b]2;pivi-e2e-probe\x07";
const MAX_ESCAPES = 20;

const BEGIN_WORK: [{ name: string; prototype: object }, string[]][] = [
  [InteractiveMode, ["init", "shutdown", "handleModelCommand"]],
  [AgentSessionRuntime, ["newSession", "fork", "switchSession"]],
  [AgentSession, ["prompt", "sendCustomMessage", "sendUserMessage", "executeBash", "compact", "navigateTree"]],
  [AgentSession, ["reload", "setModel", "cycleModel"]],
  [ExtensionRunner, ["emit", "emitUserBash"]],
  [ModelRuntime, ["complete", "completeSimple"]],
  [Editor, ["startAutocompleteRequest"]],
];

interface Mode {
  ui: TUI & { renderRequested: boolean; renderNow(): void; getFocusedComponent(): Component | null };
  editor: Component & { setText(text: string): void; autocompleteDebounceTimer?: unknown };
  shutdownRequested: boolean;
  isShuttingDown: boolean;
  pendingUserInputs: string[];
}

type Method = (this: never, ...args: never[]) => unknown;

/** If the method is missing, Pi does not start. */
function around<Self, Args extends unknown[], Result>(
  owner: { name: string; prototype: object },
  name: string,
  body: (self: Self, original: () => Result, ...args: Args) => Result,
): void {
  const methods = owner.prototype as Record<string, Method | undefined>;
  const original = methods[name];
  if (!original) throw new Error(`This Pi has no ${owner.name}.${name}, so its terminal cannot be watched.`);
  methods[name] = function (...args) {
    return body(this, () => original.apply(this, args) as Result, ...(args as unknown as Args));
  };
}

export class Terminal {
  readonly work = new Work();
  readonly dialogs: Dialogs;
  title = "";
  readonly #link: Link;
  readonly #tools = new Map<string, string>();
  #mode: Mode | undefined;
  #session: AgentSession | undefined;
  #input: StdinBuffer | undefined;
  #deltas = 0;
  #marks = 0;

  constructor(link: Link) {
    this.#link = link;
    this.dialogs = new Dialogs(link, this.work, () => this.#mode?.ui.getFocusedComponent());
    around(InteractiveMode, "init", (mode: Mode, init) => {
      const own = ["shutdownRequested", "isShuttingDown", "pendingUserInputs"].every((field) => field in mode);
      if (!(own && "renderRequested" in mode.ui && "autocompleteDebounceTimer" in mode.editor)) {
        throw new Error("This Pi's InteractiveMode has other fields, so its terminal cannot be watched.");
      }
      this.#mode = mode;
      return init();
    });
    around(InteractiveMode, "shutdown", (mode: Mode, shutdown, options?: { fromSignal?: boolean }) => {
      if (!mode.shutdownRequested && !options?.fromSignal) note("quit", {});
      if (options?.fromSignal) void this.#backOut();
      return shutdown();
    });
    // The harness's own --offline causes this warning, on a machine with no fd. Screens must not differ by that.
    around(InteractiveMode, "showManagedToolStatus", () => {});
    around(ProcessTerminal, "setTitle", (_, setTitle, title: string) => {
      this.title = title;
      return setTitle();
    });
    // In the log, since Pi may be blocked from the next moment on.
    around(ProcessTerminal, "stop", (_, stop) => {
      if (this.#mode?.isShuttingDown === false) note("terminal", { name: "lent" });
      return stop();
    });
    around(ProcessTerminal, "start", (_, start) => {
      note("terminal", { name: "own" });
      return start();
    });
    around(StdinBuffer, "process", (input: StdinBuffer, process) => {
      this.#input = input;
      return process();
    });
    for (const [owner, names] of BEGIN_WORK) {
      for (const name of names) {
        around(owner, name, (_, run: () => Promise<unknown>) => this.work.track(`${owner.name}.${name}`, run));
      }
    }
  }

  /** Passes the session's events on for the trace, as RPC mode would write them. */
  follow(session: AgentSession): void {
    this.#session = session;
    session.subscribe((event) => {
      if (event.type === "turn_start") this.#deltas = 0;
      if (event.type === "tool_execution_start") this.#tools.set(event.toolCallId, event.toolName);
      if (event.type === "tool_execution_end") this.#tools.delete(event.toolCallId);
      if (event.type === "agent_settled") this.#tools.clear();
      if (event.type !== "message_update") return this.#link.send(event);
      const { type, delta } = event.assistantMessageEvent as { type: string; delta?: string };
      if (delta !== undefined) this.#deltas++;
      this.#link.send({ type: event.type, assistantMessageEvent: { type, delta } });
    });
  }

  /** Keeps the harness's own extensions out of the list on the first screen. */
  hideOwnExtensions(session: AgentSession): void {
    for (const extension of session.resourceLoader.getExtensions().extensions) {
      extension.hidden ||= /\/(harness\/\w+\/monitor|model\/\w+\/scripted)\.ts$/.test(extension.path);
    }
  }

  /** Pi quits only once its run has ended, and a run may wait in a dialog. A user would press Escape until it has gone. */
  async #backOut(): Promise<void> {
    for (let presses = 0; presses < MAX_ESCAPES; presses++) {
      await nextTurn();
      const newest = this.dialogs.newest();
      if (newest === undefined || this.#session?.isIdle) return;
      this.dialogs.answer(newest, null);
    }
  }

  clearEditor(): void {
    this.#mode?.editor.setText("");
  }

  /** Draws a frame that Pi has put off, and marks the end of the output. Only one that was asked for is drawn. */
  probe() {
    const session = this.#session;
    const mode = this.#mode;
    if (mode?.ui.renderRequested) mode.ui.renderNow();
    process.stdout.write(MARK);
    return {
      marks: ++this.#marks,
      started: mode !== undefined,
      columns: process.stdout.columns,
      rows: process.stdout.rows,
      keysPending: Boolean(this.#input?.getBuffer() || mode?.editor.autocompleteDebounceTimer),
      editorHasKeys: mode !== undefined && mode.ui.getFocusedComponent() === mode.editor,
      dialogs: this.dialogs.titles(),
      asks: this.dialogs.asks(),
      loading: this.dialogs.isLoading(),
      putAside: mode?.pendingUserInputs.length ?? 0,
      work: this.work.inFlight(),
      tools: [...this.#tools.values(), ...(session?.isBashRunning ? ["the user's command"] : [])],
      retrying: session?.isRetrying,
      streaming: session?.isStreaming && !session.isCompacting,
      deltas: this.#deltas,
    };
  }
}
