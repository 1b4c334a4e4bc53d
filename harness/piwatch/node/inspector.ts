// Answers the harness's questions about this Pi's own session, and carries out its actions.
import type { AgentSession, ExtensionRunner, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Emit } from "./events.ts";
import { Hosted } from "./hosted.ts";
import { openLink, type Question } from "./link.ts";
import { noteError, noteWork } from "./log.ts";
import type { Terminal } from "./terminal.ts";
import { Shown, watchShown } from "./ui.ts";

export class Inspector {
  /** That of the newest load of monitor.ts. */
  emit: Emit | undefined;
  readonly #link = openLink((question) => this.#answer(question));
  readonly #actions: Promise<unknown>[] = [];
  #terminal: Terminal | undefined;
  #widths: typeof import("./width.ts") | undefined;
  #hosted: Hosted | undefined;
  #session: AgentSession | undefined;
  #runner: ExtensionRunner | undefined;
  #shown = new Shown();
  #modules: Promise<[typeof import("./look.ts"), typeof import("./actions.ts")]> | undefined;

  // Each module that only some scenarios need is loaded late, since every Pi's start would pay for it.
  async watchTerminal(): Promise<void> {
    const { Terminal } = await import("./terminal.ts");
    this.#terminal = new Terminal(this.#link);
    // ../width.go sets it. Measuring replaces a component's `render`, so it is done only if a scenario asks.
    if (process.env.PIVI_E2E_MEASURE_LINES) this.#widths = await import("./width.ts");
  }

  drawn<Made>(where: string, component: Made): Made {
    return this.#widths?.measure(where, component) ?? component;
  }

  bound(session: AgentSession): void {
    if (session !== this.#session) this.#terminal?.follow(session);
    this.#session = session;
  }

  loaded(): void {
    if (!this.#session) return;
    this.#terminal?.hideOwnExtensions(this.#session);
    // After its start, Pi goes on without an extension that does not load.
    for (const { path, error } of this.#session.resourceLoader.getExtensions().errors)
      noteError(path, "loading", error);
  }

  watchUI(runner: ExtensionRunner, ui: ExtensionUIContext, mode?: string): ExtensionUIContext {
    if (mode === "tui" && !this.#terminal) this.#hosted ??= new Hosted(() => this.#session?.isIdle === false);
    const asking = this.#terminal?.dialogs ?? this.#hosted;
    if (runner !== this.#runner) {
      this.#runner = runner;
      this.#shown = new Shown();
      asking?.abandon();
    }
    const measured = this.#widths?.measureAll(ui) ?? ui;
    return watchShown(asking?.watch(measured) ?? measured, this.#shown);
  }

  track<Result>(name: string, run: () => Promise<Result>): Promise<Result> {
    return this.#terminal?.work.track(name, run) ?? noteWork(name, run);
  }

  async #answer(question: Question): Promise<unknown> {
    const terminal = this.#terminal;
    switch (question.type) {
      case "probe":
        return terminal?.probe();
      case "answer":
        return terminal?.dialogs.answer(Number(question.id), question.text as string | null);
      case "clear":
        return terminal?.clearEditor();
      case "outcome":
        return this.#actions[Number(question.action)];
      case "colour":
        return this.#runner?.getUIContext().theme.getFgAnsi(question.name as never);
    }
    this.#modules ??= Promise.all([import("./look.ts"), import("./actions.ts")]);
    const [{ look }, { act }] = await this.#modules;
    const session = this.#session;
    if (!session) throw new Error("its session has not started");
    if (question.type === "act") {
      const action = act(session, `${question.name}`, `${question.text}`, (channel) =>
        this.emit?.(channel, question.data),
      );
      if (question.name === "start the command") terminal?.work.leaveRunning();
      // Its failure is for the question of its outcome.
      action.catch(() => {});
      return this.#actions.push(action) - 1;
    }
    const state = look(session, this.#shown);
    if (!terminal) return state;
    return { ...state, title: terminal.title, editorText: this.#runner?.getUIContext().getEditorText() };
  }
}
