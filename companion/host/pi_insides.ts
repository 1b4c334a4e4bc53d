// The one adapter for what Pi does not promise. Pi's terminal mode is made here and never started: it lends its dialogs,
// themes, key bindings and commands to a session that runs in RPC mode. test/contract/host_test.go holds each assumption.
import { fileURLToPath } from "node:url";
import type {
  AgentSession,
  ExtensionContext,
  ExtensionUIContext,
  KeybindingsManager,
  ReadonlyFooterDataProvider,
  SourceInfo,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import * as agent from "@earendil-works/pi-coding-agent";
import type { Component, Container, OverlayOptions, Terminal, TUI } from "@earendil-works/pi-tui";
import * as piTui from "@earendil-works/pi-tui";

export type Bindings = Parameters<AgentSession["bindExtensions"]>[0];
export type Renderers = Pick<ToolDefinition, "renderCall" | "renderResult" | "renderShell">;

export interface Overlay {
  component: Component;
  options?: OverlayOptions;
  focusOrder: number;
  bounds?: { row: number; col: number; width: number; height: number };
}

interface Renderer extends TUI {
  overlayStack: Overlay[];
  doRender(): void;
  getFocusedComponent(): Component | null;
  isOverlayVisible(overlay: Overlay): boolean;
  resolveFakeCursors(lines: string[]): string[];
  resolveOverlayLayout(
    options: OverlayOptions | undefined,
    height: number,
    columns: number,
    rows: number,
  ): { width: number; row: number; col: number; maxHeight?: number };
}

interface LoginDialog {
  signal: AbortSignal;
  input: { value: string; render(width: number): string[] };
  replaceInputWithSubmittedText(value: string): void;
}

interface Mode {
  renderer: Renderer;
  editor: Component & { onSubmit(text: string): Promise<void> };
  editorContainer: Container;
  chatContainer: Container;
  keybindings: KeybindingsManager;
  footerDataProvider: ReadonlyFooterDataProvider & {
    setCwd(cwd: string): void;
    setExtensionStatus(key: string, text: string | undefined): void;
    clearExtensionStatuses(): void;
  };
  themeController: { applyFromSettings(): void; waitForTerminalColors(): Promise<void>; preview(name: string): void };
  createExtensionUIContext(): ExtensionUIContext;
  getRegisteredToolDefinition(name: string): Renderers | undefined;
  setupEditorSubmitHandler(): void;
  updateAvailableProviderCount(): void;
  disposeActiveSelector(): void;
  showAuthPrompt(dialog: LoginDialog, prompt: { type: string }, provider: string): Promise<string>;
}

const METHODS = {
  InteractiveMode: `createExtensionUIContext disposeActiveSelector getRegisteredToolDefinition handleReloadCommand
    rebuildChatFromMessages setupEditorSubmitHandler showAuthPrompt showError showStatus showWarning switchTuiMode
    updateAvailableProviderCount`,
  AgentSession: "bindExtensions getToolDefinition subscribe",
  ExtensionRunner: "createContext getEntryRenderer getMessageRenderer getShortcuts resolveToolRenderers",
  LoginDialogComponent: "replaceInputWithSubmittedText",
  ToolExecutionComponent: "markExecutionStarted setArgsComplete setExpanded updateArgs updateResult",
  TuiMainScreen: "doRender getFocusedComponent isOverlayVisible resolveFakeCursors resolveOverlayLayout",
};
const FIELDS = "renderer editor editorContainer chatContainer keybindings footerDataProvider themeController";
const FIRST = fileURLToPath(new URL("../first.ts", import.meta.url));
const MASK = "•";

/** What this Pi lacks, as far as that can be told before a session is bound. */
export function missingInsides(): string[] {
  const classes = { ...piTui, ...agent } as unknown as Record<
    string,
    { prototype: Record<string, unknown> } | undefined
  >;
  return Object.entries(METHODS).flatMap(([owner, names]) =>
    names
      .split(/\s+/)
      .flatMap((name) => (classes[owner]?.prototype[name] instanceof Function ? [] : `${owner}.${name}`)),
  );
}

/** `bind` stands in for each binding of Pi's own RPC mode. A session that an extension runs itself is left alone. */
export function aroundBinding(
  bind: (session: AgentSession, bindings: Bindings, original: (bindings: Bindings) => Promise<void>) => Promise<void>,
): void {
  const bindExtensions = agent.AgentSession?.prototype.bindExtensions;
  if (!bindExtensions) return;
  agent.AgentSession.prototype.bindExtensions = function (bindings) {
    const original = (given: Bindings) => bindExtensions.call(this, given);
    const own = bindings.mode === "rpc" && this.extensionRunner?.getExtensionPaths?.().includes(FIRST);
    return own ? bind(this, bindings, original) : original(bindings);
  };
}

export interface Hooks {
  /** Something has asked to be drawn, or to forget what it has drawn. */
  draw(): void;
  invalidate(): void;
  /** One of Pi's own commands says something. */
  tell(message: string, level: "info" | "warning" | "error"): void;
  reload(): Promise<void>;
}

export class Insides {
  readonly tui: TUI;
  /** As Pi's terminal gives it to extensions. */
  readonly ui: ExtensionUIContext;
  readonly #runtime: { session: AgentSession };
  readonly #mode: Mode;
  #secret = "";
  #login: LoginDialog | undefined;

  /** Throws if this Pi is not as assumed. */
  constructor(session: AgentSession, terminal: Terminal, hooks: Hooks) {
    const missing = missingInsides();
    if (missing.length > 0) throw new Error(`no ${missing.join(", ")}`);
    const services = { agentDir: agent.getAgentDir() };
    const runtime = { session, services, setBeforeSessionInvalidate() {}, setRebindSession() {} };
    const mode = new agent.InteractiveMode(runtime as never, { terminal, tuiMode: "regular" }) as unknown as Mode;
    const lacking = FIELDS.split(" ").find((field) => !(field in mode));
    if (lacking) throw new Error(`no InteractiveMode.${lacking}`);
    if (!Array.isArray(mode.renderer.overlayStack)) throw new Error("no TuiMainScreen.overlayStack");
    const tell = (level: Parameters<Hooks["tell"]>[1]) => (message: string) =>
      hooks.tell(this.#secret ? message.replaceAll(this.#secret, MASK) : message, level);
    Object.assign(mode, {
      showStatus: tell("info"),
      showWarning: tell("warning"),
      showError: (message: string) => {
        // Pi takes a login that the user has cancelled for one that has failed.
        if (!(this.#login?.signal.aborted && message.endsWith("aborted"))) tell("error")(message);
      },
      handleReloadCommand: hooks.reload,
      // These settings are stored for Pi's terminal, and change nothing here.
      switchTuiMode: () => true,
      rebuildChatFromMessages() {},
    });
    Object.assign(mode.renderer, { doRender: hooks.draw, requestRender: hooks.draw, invalidate: hooks.invalidate });
    this.#runtime = runtime;
    this.#mode = mode;
    this.#maskSecrets();
    this.tui = mode.renderer;
    this.ui = mode.createExtensionUIContext();
    mode.setupEditorSubmitHandler();
    this.tui.addChild(mode.editorContainer);
    this.tui.setFocus(mode.editor);
    this.tui.start();
  }

  /** Pi's login shows a key as it is typed. */
  #maskSecrets(): void {
    const mode = this.#mode;
    const ask = mode.showAuthPrompt.bind(mode);
    mode.showAuthPrompt = async (dialog, prompt, provider) => {
      this.#login = dialog;
      // An extension's provider has one kind of prompt for a name and for a key.
      const isPisOwn = !this.session.modelRuntime.getRegisteredProviderIds().includes(provider);
      if (prompt.type === "select" || (prompt.type === "text" && isPisOwn)) return ask(dialog, prompt, provider);
      const { input, replaceInputWithSubmittedText: echo } = dialog;
      if (typeof input?.value !== "string") throw new Error("pivi cannot mask a secret in this Pi's login");
      const { render } = input;
      input.render = (width) =>
        render.call(Object.create(input, { value: { value: MASK.repeat(input.value.length) } }), width);
      dialog.replaceInputWithSubmittedText = () => echo.call(dialog, MASK.repeat(8));
      try {
        this.#secret = await ask(dialog, prompt, provider);
        return this.#secret;
      } finally {
        input.value = "";
        input.render = render;
        dialog.replaceInputWithSubmittedText = echo;
      }
    };
  }

  get session(): AgentSession {
    return this.#runtime.session;
  }

  follow(session: AgentSession): void {
    this.#runtime.session = session;
    this.#mode.footerDataProvider.setCwd(session.sessionManager.getCwd());
    this.#mode.updateAvailableProviderCount();
  }

  get footerData(): Mode["footerDataProvider"] {
    return this.#mode.footerDataProvider;
  }

  /** Takes the user's theme, or the one that Pi makes from the editor's colours if that is for another background. */
  async applyTheme(background: string): Promise<void> {
    const themes = this.#mode.themeController;
    themes.applyFromSettings();
    await themes.waitForTerminalColors();
    if (this.ui.theme.appearance !== background) themes.preview("system");
  }

  /** The component that stands in for the editor. */
  get inline(): Component | undefined {
    const [shown] = this.#mode.editorContainer.children;
    return shown === this.#mode.editor ? undefined : shown;
  }

  get focused(): Component | undefined {
    const focused = this.#mode.renderer.getFocusedComponent();
    return focused && focused !== this.#mode.editor ? focused : undefined;
  }

  /** Those that are visible, lowest first. */
  overlays(): Overlay[] {
    const { renderer } = this.#mode;
    return renderer.overlayStack
      .filter((each) => renderer.isOverlayVisible(each))
      .sort((a, b) => a.focusOrder - b.focusOrder);
  }

  layOut(overlay: Overlay, height: number, columns: number, rows: number) {
    const { width, row, col, maxHeight } = this.#mode.renderer.resolveOverlayLayout(
      overlay.options,
      height,
      columns,
      rows,
    );
    // A terminal gets by with a fraction or worse, and a window does not.
    const cells = (value: number) => Math.max(Math.floor(value) || 0, 0);
    return { width: cells(width) || 1, row: cells(row), col: cells(col), maxHeight };
  }

  isOverlay(component: Component | undefined): boolean {
    return this.#mode.renderer.overlayStack.some((overlay) => overlay.component === component);
  }

  withCursors(lines: string[]): string[] {
    return this.#mode.renderer.resolveFakeCursors(lines);
  }

  /** Runs one of the terminal's own commands. */
  runCommand(text: string): Promise<void> {
    return this.#mode.editor.onSubmit(text);
  }

  /** What such a command has put into the conversation. */
  takePrinted(width: number): string[] {
    const lines = [...this.#mode.chatContainer.render(width)];
    this.#mode.chatContainer.clear();
    return lines;
  }

  /** Removes the screen of such a command. */
  closeCommand(): void {
    const mode = this.#mode;
    mode.disposeActiveSelector();
    mode.editorContainer.clear();
    mode.editorContainer.addChild(mode.editor);
    this.tui.setFocus(mode.editor);
  }

  extensions(): { path: string; sourceInfo: SourceInfo; messages: string[]; entries: string[] }[] {
    return this.session.resourceLoader.getExtensions().extensions.map((extension) => ({
      path: extension.resolvedPath,
      sourceInfo: extension.sourceInfo,
      messages: [...extension.messageRenderers.keys()],
      entries: [...(extension.entryRenderers?.keys() ?? [])],
    }));
  }

  shortcuts() {
    return this.session.extensionRunner.getShortcuts(this.#mode.keybindings.getEffectiveConfig());
  }

  context(): ExtensionContext {
    return this.session.extensionRunner.createContext();
  }

  commands() {
    return this.session.extensionRunner.getRegisteredCommands();
  }

  /** Whether an extension's resolver gives a tool other renderers than its own. */
  hasResolvedRenderers(tool: string): boolean {
    const own = Object.assign(() => new piTui.Container(), { isOwn: true });
    const found = this.session.extensionRunner.resolveToolRenderers(tool, () => ({
      renderCall: own,
      renderResult: own,
    }));
    return [found?.renderCall, found?.renderResult].some((render) => render && !("isOwn" in render));
  }

  toolRenderers(tool: string): Renderers | undefined {
    return this.#mode.getRegisteredToolDefinition(tool);
  }

  messageRenderer(type: string) {
    return this.session.extensionRunner.getMessageRenderer(type);
  }

  entryRenderer(type: string) {
    return this.session.extensionRunner.getEntryRenderer(type);
  }
}
