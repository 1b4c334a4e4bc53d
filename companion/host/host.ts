// Hosts the extensions' terminal interface for as long as this Pi runs, through all of its sessions.
import type { AgentSession, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem, KeyId } from "@earendil-works/pi-tui";
import type { Bridge } from "../bridge.ts";
import { type Around, Completions } from "./completions.ts";
import { Components } from "./components.ts";
import { createContext } from "./context.ts";
import { overhearNotifications } from "./desktop.ts";
import { Draft } from "./draft.ts";
import { Frames } from "./frames.ts";
import { Listeners } from "./listeners.ts";
import { nameOf, ownerOf, stackOfCaller } from "./owners.ts";
import { messageOf, Parts } from "./parts.ts";
import { type Bindings, Insides } from "./pi_insides.ts";
import { Renderers, type Wanted } from "./renderers.ts";
import { inOldBytes, type Look, Screen } from "./screen.ts";
import { Sources } from "./sources.ts";
import { Widgets } from "./widgets.ts";

const PAGE_WIDTH = 100;

interface Transcript {
  /** It grows when all that was rendered is out of date. */
  epoch: number;
  thinking?: string | undefined;
  expanded?: boolean | undefined;
}

export class Host {
  readonly bridge: Bridge;
  readonly insides: Insides;
  readonly parts: Parts;
  readonly components: Components;
  readonly widgets: Widgets;
  readonly draft: Draft;
  readonly listeners: Listeners;
  /** The extensions that have been told that they cannot replace the editor. */
  readonly refused = new Set<string>();
  completions: Completions;
  transcript: Transcript = { epoch: 0 };
  /** Whether Pi reads its input yet. */
  listens = false;
  readonly #screen: Screen;
  readonly #frames: Frames;
  #bindings: Bindings;
  /** Pi copies this object's members for each load of the extensions, and a reload does not bind anew. */
  #context = {} as ExtensionUIContext;
  #renderers: Renderers | undefined;
  #load = new AbortController();
  #offers: object = {};
  #turn = 0;
  #acted = false;

  /** Throws if this Pi is not as pi_insides.ts assumes. */
  constructor(bridge: Bridge, session: AgentSession, bindings: Bindings, look: Look) {
    const extensionOf = (stack: string) => ownerOf(stack, this.insides.extensions());
    this.bridge = bridge;
    this.#bindings = bindings;
    this.draft = new Draft(bridge);
    this.parts = new Parts((message) => this.#rpc.notify(message, "error"), extensionOf);
    this.#frames = new Frames(bridge, () => this.#compose());
    this.#screen = new Screen(look, (key) => this.components.press(key, this.#turn));
    this.#screen.onTitle = (title) => this.#rpc.setTitle(title);
    this.insides = new Insides(session, this.#screen, {
      draw: () => this.#draw(),
      invalidate: () => this.#invalidate(),
      tell: (message, level) => {
        this.#rpc.notify(message, level);
        this.#noteAction();
      },
      reload: async () => this.#bindings.commandContextActions?.reload(),
    });
    const { tui, ui } = this.insides;
    this.components = new Components(
      this.insides,
      this.#screen,
      this.parts,
      () => this.#frames.hurry(),
      () => this.caller(),
    );
    this.widgets = new Widgets(tui, ui.theme, this.#screen, this.parts);
    this.completions = new Completions(this.insides, this.parts);
    this.listeners = new Listeners(this.parts, () => this.#frames.hurry());
    tui.addInputListener((key) => {
      const data = this.listeners.filter(key);
      return data === undefined ? { consume: true } : { data };
    });
    this.#screen.look = look;
    overhearNotifications((words) => this.#rpc.notify(words, "info"));
    bridge.serve(this.#requests(), () => this.#frames.flush());
    // Pi shuts its extensions down only once the run has ended, and that may be waiting for a component.
    bridge.onClose(() => {
      // First, or the component's result would start one more model call.
      void this.insides.session.abort();
      void this.components.dismiss(true);
    });
  }

  get #rpc(): ExtensionUIContext {
    return this.#bindings.uiContext as ExtensionUIContext;
  }

  /** The extension that is calling. */
  caller(): string {
    return ownerOf(stackOfCaller(), this.insides.extensions());
  }

  /** What Pi's session is to be bound with. */
  async bind(session: AgentSession, bindings: Bindings): Promise<Bindings> {
    const sources = new Sources(session);
    this.#bindings = bindings;
    this.insides.follow(session);
    this.#renderers = new Renderers(this.insides, this.#screen, this.parts, sources);
    this.#context = createContext(this, this.#rpc, this.#load.signal);
    session.subscribe((event) => {
      sources.hear(event);
      if (event.type === "agent_start" || event.type === "agent_end")
        this.widgets.changeWorking({}, event.type === "agent_start");
      if (event.type === "agent_end") this.#renderers?.finishCalls();
      // An extension can register a tool at any time.
      if (event.type === "turn_start") this.offerAnew();
      // As in Pi's terminal, where a footer or a widget shows the session's state without asking to be drawn.
      this.#draw();
    });
    await this.insides.applyTheme(this.#screen.look.colours.background);
    return { ...bindings, uiContext: this.#context, mode: "tui" };
  }

  /** Takes down all that the extensions show, since their context is about to go stale. */
  retire(): void {
    this.#load.abort();
    this.#load = new AbortController();
    this.components.retire();
    this.widgets.retire();
    this.listeners.retire();
    this.#renderers?.retire();
    this.parts.retire();
    this.insides.footerData.clearExtensionStatuses();
    this.completions = new Completions(this.insides, this.parts);
    this.transcript = { epoch: this.transcript.epoch + 1 };
    this.#offers = {};
    Object.assign(this.#context, createContext(this, this.#rpc, this.#load.signal));
    this.#frames.flush();
  }

  /** Tells the editor what the extensions have registered. */
  offerAnew(): void {
    const shortcuts = [...this.insides.shortcuts()].map(([key, { description, extensionPath }]) => {
      return { key, description, owner: nameOf(extensionPath) };
    });
    this.#offers = { shortcuts, renderers: this.#renderers?.offers(), completion: this.completions.offers() };
    this.#frames.hurry();
  }

  changeTranscript(change: Partial<Transcript>): void {
    Object.assign(this.transcript, change);
    this.#draw();
  }

  #draw(): void {
    this.#frames.request();
  }

  #invalidate(): void {
    this.parts.invalidate();
    this.insides?.inline?.invalidate?.();
    this.changeTranscript({ epoch: this.transcript.epoch + 1 });
  }

  /** No record tells of what a key or a command of the terminal's has done to the session, so the editor is to ask. */
  #noteAction(): void {
    this.#acted = true;
    this.#frames.hurry();
  }

  #compose() {
    const stale = this.#renderers?.takeStale() ?? [];
    const page = this.insides.takePrinted(Math.min(this.#screen.look.columns - 4, PAGE_WIDTH));
    const news = {
      stale: stale[0] && stale,
      page: page.length > 0 ? page : undefined,
      acted: this.#acted || undefined,
    };
    this.#acted = false;
    const state = {
      components: this.components.frame(),
      widgets: this.widgets.frame(),
      offers: this.#offers,
      listening: this.listeners.any,
      transcript: this.transcript,
    };
    return { state, news };
  }

  async #runShortcut(key: KeyId): Promise<void> {
    const shortcut = this.insides.shortcuts().get(key);
    try {
      await shortcut?.handler(this.insides.context());
    } catch (error) {
      this.#rpc.notify(`${nameOf(shortcut?.extensionPath ?? "")}: ${key}: ${messageOf(error)}`, "error");
    }
    this.#noteAction();
  }

  /** What the editor may ask. lua/pivi/features/extension_ui is the other side. */
  #requests() {
    return {
      look: async (look: Look) => {
        const recoloured = JSON.stringify(look.colours) !== JSON.stringify(this.#screen.look.colours);
        const resized = look.widths.transcript !== this.#screen.look.widths.transcript;
        this.#screen.look = look;
        if (recoloured) await this.insides.applyTheme(look.colours.background);
        // Many a component keeps its lines until it is told otherwise.
        this.parts.invalidate();
        if (resized) this.transcript.epoch++;
      },
      keys: ({ bytes, turn }: { bytes: string; turn: number }) => {
        this.#turn = turn;
        this.#screen.split(bytes);
      },
      listen: ({ key }: { key: string }) => this.listeners.filter(inOldBytes(key)) === undefined,
      dismiss: ({ passive }: { passive: boolean }) => this.components.dismiss(passive),
      command: ({ text }: { text: string }) => this.components.command(text),
      shortcut: ({ key }: { key: KeyId }) => void this.#runShortcut(key),
      draft: ({ text }: { text: string }) => this.draft.update(text),
      render: ({ wanted }: { wanted: Wanted[] }) => wanted.map((each) => this.#renderers?.render(each) ?? []),
      suggest: ({ draft, force }: { draft: Around; force: boolean }) => this.completions.suggest(draft, force),
      complete: ({ draft, item, prefix }: { draft: Around; item: AutocompleteItem; prefix: string }) =>
        this.completions.apply(draft, item, prefix),
    };
  }
}
