// The one use of the insides of Pi's terminal mode. It has no stream of records as RPC mode has, so what is in flight
// is learnt by wrapping the methods that begin work. ../../piterm is the other side.
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  AgentSession,
  AgentSessionRuntime,
  ExtensionRunner,
  type ExtensionUIContext,
  InteractiveMode,
  ModelRuntime,
} from "@earendil-works/pi-coding-agent";
import { type Component, Editor, ProcessTerminal, StdinBuffer, type TUI } from "@earendil-works/pi-tui";
import type { Link } from "./link.ts";
import { note } from "./log.ts";
import { Work } from "./work.ts";

const MARK = "\x1b]2;pivi-e2e-probe\x07";
const MAX_ESCAPES = 20;
const KEYS = { up: "\x1b[A", down: "\x1b[B", enter: "\r", escape: "\x1b", backspace: "\x7f" };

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
}

interface Dialog {
  method: string;
  title: string;
  options?: string[];
  message?: string;
  prefill?: string | undefined;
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

function keysFor(dialog: Dialog, choice: { index: number; text: string } | null): string[] {
  if (!choice) return [KEYS.escape];
  const times = (key: string, count: number) => Array<string>(count).fill(key);
  const paste = (text: string) => `\x1b[200~${text}\x1b[201~`;
  if (dialog.method === "input") return [paste(choice.text), KEYS.enter];
  // After a backslash, Enter would begin a line. The editor trims the space.
  if (dialog.method === "editor") {
    return [...times(KEYS.backspace, dialog.prefill?.length ?? 0), paste(`${choice.text} `), KEYS.enter];
  }
  return [...times(KEYS.up, dialog.options?.length ?? 2), ...times(KEYS.down, choice.index), KEYS.enter];
}

export class Terminal {
  readonly work = new Work();
  title = "";
  readonly #link: Link;
  readonly #dialogs = new Map<number, { dialog: Dialog; component: Component | null | undefined }>();
  readonly #tools = new Map<string, string>();
  #mode: Mode | undefined;
  #session: AgentSession | undefined;
  #input: StdinBuffer | undefined;
  #deltas = 0;
  #marks = 0;

  constructor(link: Link) {
    this.#link = link;
    around(InteractiveMode, "init", (mode: Mode, init) => {
      if (
        !("renderRequested" in mode.ui && "shutdownRequested" in mode && "autocompleteDebounceTimer" in mode.editor)
      ) {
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

  /** Pi drops the dialogs of extensions that it replaces, and leaves their promises open. */
  abandonDialogs(): void {
    for (const id of this.#dialogs.keys()) this.#close(id);
  }

  watchDialogs(ui: ExtensionUIContext): ExtensionUIContext {
    const ask = <Answer>(dialog: Dialog, open: (id: number) => Promise<Answer>) =>
      this.work.waitForUser((id) => {
        // First, since a component may block Pi as it opens.
        this.#link.send({ type: "extension_ui_request", id, ...dialog });
        const answer = open(id);
        this.#dialogs.set(id, { dialog, component: this.#mode?.ui.getFocusedComponent() });
        return answer.finally(() => this.#close(id));
      });
    return {
      ...ui,
      select: (title, options, more) =>
        ask({ method: "select", title, options }, () => ui.select(title, options, more)),
      confirm: (title, message, more) =>
        ask({ method: "confirm", title, message }, () => ui.confirm(title, message, more)),
      input: (title, hint, more) => ask({ method: "input", title }, () => ui.input(title, hint, more)),
      editor: (title, prefill) => ask({ method: "editor", title, prefill }, () => ui.editor(title, prefill)),
      custom: (create, options) =>
        ask({ method: "custom", title: "a component" }, (id) => {
          // Until the component is made, keys would still go to the editor.
          const tracked: typeof create = (...args) =>
            this.work.track("a component's factory", async () => {
              const component = await create(...args);
              Object.assign(this.#dialogs.get(id) ?? {}, { component });
              return component;
            });
          return ui.custom(tracked, options);
        }),
    };
  }

  #close(id: number): void {
    if (this.#dialogs.delete(id)) this.#link.send({ type: "extension_ui_closed", id });
  }

  /** Gives a user's keys to the dialog itself, since a newer one may cover it. */
  answer(id: number, choice: { index: number; text: string } | null): void {
    const open = this.#dialogs.get(id);
    for (const key of open ? keysFor(open.dialog, choice) : []) open?.component?.handleInput?.(key);
  }

  /** Pi quits only once its run has ended, and a run may wait in a dialog. A user would press Escape until it has gone. */
  async #backOut(): Promise<void> {
    for (let presses = 0; presses < MAX_ESCAPES; presses++) {
      await nextTurn();
      const newest = [...this.#dialogs.keys()].at(-1);
      if (newest === undefined || this.#session?.isIdle) return;
      this.answer(newest, null);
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
      dialogs: [...this.#dialogs.values()].map(({ dialog }) => String(dialog.title)),
      work: this.work.inFlight(),
      tools: [...this.#tools.values(), ...(session?.isBashRunning ? ["the user's command"] : [])],
      retrying: session?.isRetrying,
      streaming: session?.isStreaming && !session.isCompacting,
      deltas: this.#deltas,
    };
  }
}
