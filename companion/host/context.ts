// The ctx.ui of one load of the extensions. Dialogs, notices and texts stay with RPC mode, and the rest is hosted.
import type { ExtensionUIContext, ExtensionUIDialogOptions } from "@earendil-works/pi-coding-agent";
import type { Host } from "./host.ts";

const NO_LIMIT = Number.POSITIVE_INFINITY;

type Widget = Parameters<ExtensionUIContext["setWidget"]>;
type Dialogs = Pick<ExtensionUIContext, "select" | "confirm" | "input" | "editor">;

/** Pi reads no input until every session_start handler has returned, so a question of theirs goes over the bridge. */
function dialogs(host: Host, rpc: ExtensionUIContext): Dialogs {
  const early = (request: object, { signal, timeout }: ExtensionUIDialogOptions = {}) =>
    host.bridge
      .call<{ value?: string; confirmed?: boolean }>(
        "host_ask",
        { ...request, timeout },
        { signal, timeout: timeout || NO_LIMIT },
      )
      .catch(() => ({ value: undefined, confirmed: false }));
  const either = <Answer>(late: () => Promise<Answer>, soon: () => Promise<Answer>) =>
    host.components.whileAsking(host.listens ? late : soon);
  return {
    select: (title, options, more) =>
      either(
        () => rpc.select(title, options, more),
        async () => (await early({ method: "select", title, options }, more)).value,
      ),
    confirm: (title, message, more) =>
      either(
        () => rpc.confirm(title, message, more),
        async () => (await early({ method: "confirm", title, message }, more)).confirmed === true,
      ),
    input: (title, placeholder, more) =>
      either(
        () => rpc.input(title, placeholder, more),
        async () => (await early({ method: "input", title, placeholder }, more)).value,
      ),
    editor: (title, prefill) =>
      either(
        () => rpc.editor(title, prefill),
        async () => (await early({ method: "editor", title, prefill })).value,
      ),
  };
}

/** `ended` aborts when these extensions' session does. What they ask for after that is refused. */
export function createContext(host: Host, rpc: ExtensionUIContext, ended: AbortSignal): ExtensionUIContext {
  const { insides, widgets, parts } = host;
  const { tui, ui: terminal } = insides;
  const { theme } = terminal;
  const owned =
    <Args extends unknown[], Result>(run: (owner: string, ...args: Args) => Result) =>
    (...args: Args): Result | undefined => {
      const owner = host.caller();
      if (!ended.aborted) return run(owner, ...args);
      // To remove what is gone already is no fault.
      if (args.some((arg) => arg instanceof Function)) parts.say(`${owner}: its component outlived its session`);
    };
  const hosted: Partial<ExtensionUIContext> = {
    custom: (create, options) =>
      owned((owner, given: typeof create) => host.components.custom(owner)(given, options))(create) ??
      Promise.resolve(undefined as never),
    setWidget: owned((owner, key: string, content: Widget[1] | string[], options: Widget[2]) => {
      const create = typeof content === "function" ? () => content(tui, theme) : undefined;
      widgets.set(options?.placement === "belowEditor" ? "below" : "above", key, owner, create);
      rpc.setWidget(key, create ? undefined : (content as string[] | undefined), options);
    }),
    setHeader: owned((owner, create) => widgets.set("header", "", owner, create && (() => create(tui, theme)))),
    setFooter: owned((owner, create) =>
      widgets.set("footer", "", owner, create && (() => create(tui, theme, insides.footerData))),
    ),
    setStatus(key, text) {
      if (!key.startsWith("pivi-")) insides.footerData.setExtensionStatus(key, text);
      rpc.setStatus(key, text);
      tui.requestRender();
    },
    setWorkingMessage: (message) => widgets.changeWorking({ message }),
    setWorkingIndicator: (indicator) => widgets.changeWorking({ indicator }),
    setWorkingVisible: (visible) => widgets.changeWorking({ hidden: !visible }),
    setHiddenThinkingLabel: (thinking) => host.changeTranscript({ thinking }),
    setToolsExpanded: (expanded) => host.changeTranscript({ expanded }),
    getToolsExpanded: () => host.transcript.expanded === true,
    onTerminalInput: (listener) => (ended.aborted ? () => {} : host.listeners.add(host.caller(), listener)),
    addAutocompleteProvider: owned((owner, wrap) => {
      host.completions.add(owner, wrap);
      host.offerAnew();
    }),
    setEditorComponent: owned((owner, create) => {
      if (!create || host.refused.has(owner)) return;
      host.refused.add(owner);
      rpc.notify(`${owner} cannot replace the editor: the prompt is Neovim's`, "warning");
    }),
    getEditorText: () => host.draft.read(),
    setEditorText: (text) => host.draft.replace(text) || rpc.setEditorText(text),
    pasteToEditor: (text) => host.draft.paste(text),
    getAllThemes: terminal.getAllThemes,
    getTheme: terminal.getTheme,
    setTheme: terminal.setTheme,
  };
  return { ...rpc, ...dialogs(host, rpc), ...hosted };
}
