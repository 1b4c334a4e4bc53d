// Draws calls, messages and entries with their extensions' renderers. The editor asks only for what is in view.
import { keyHint, keyText, ToolExecutionComponent } from "@earendil-works/pi-coding-agent";
import { type Component, Container, type TUI } from "@earendil-works/pi-tui";
import { isForeign, nameOf, UNKNOWN } from "./owners.ts";
import { fitted, type Part, type Parts } from "./parts.ts";
import type { Insides, Renderers as ToolRenderers } from "./pi_insides.ts";
import type { Screen } from "./screen.ts";
import type { Sources } from "./sources.ts";

const MAX_KEPT = 200;

export interface Wanted {
  /** The editor's number for its entry. */
  key: number;
  kind: "tools" | "messages" | "entries";
  /** The tool's name, or the custom type. */
  type: string;
  id?: string;
  timestamp?: number;
  nth?: number;
  expanded: boolean;
}

interface Kept {
  part: Part;
  call?: ToolExecutionComponent;
  /** As it was last asked for, while its call had no result. */
  unfinished?: Wanted | undefined;
}

export class Renderers {
  readonly #insides: Insides;
  readonly #screen: Screen;
  readonly #parts: Parts;
  readonly #sources: Sources;
  readonly #kept = new Map<number, Kept>();
  readonly #stale = new Set<number>();
  #drawing = false;

  constructor(insides: Insides, screen: Screen, parts: Parts, sources: Sources) {
    this.#insides = insides;
    this.#screen = screen;
    this.#parts = parts;
    this.#sources = sources;
  }

  /** The names for which there is a renderer. The rest keep pivi's look. */
  offers(): Record<Wanted["kind"], string[]> {
    const { session } = this.#insides;
    const tools = session.getAllTools().filter(({ name, sourceInfo }) => {
      const definition = isForeign(sourceInfo.path) ? session.getToolDefinition(name) : undefined;
      try {
        return definition?.renderCall || definition?.renderResult || this.#insides.hasResolvedRenderers(name);
      } catch {
        // It throws again when it is asked to draw, and is named then.
        return true;
      }
    });
    const extensions = this.#insides.extensions();
    return {
      tools: tools.map(({ name }) => name),
      messages: extensions.flatMap(({ messages }) => messages),
      entries: extensions.flatMap(({ entries }) => entries),
    };
  }

  /** The entries whose renderers have asked to be drawn again. */
  takeStale(): number[] {
    const stale = [...this.#stale];
    this.#stale.clear();
    return stale;
  }

  #ownerOf({ kind, type }: Wanted): string {
    const path =
      kind === "tools"
        ? this.#insides.session.getAllTools().find(({ name }) => name === type)?.sourceInfo.path
        : this.#insides.extensions().find((extension) => extension[kind].includes(type))?.path;
    return path && isForeign(path) ? nameOf(path) : UNKNOWN;
  }

  #keep(wanted: Wanted): Kept {
    const kept = this.#kept.get(wanted.key) ?? {
      part: this.#parts.add(this.#ownerOf(wanted), `renderer of "${wanted.type}"`, () => this.#markStale(wanted.key)),
    };
    this.#kept.delete(wanted.key);
    this.#kept.set(wanted.key, kept);
    for (const [key, oldest] of this.#kept) {
      if (this.#kept.size <= MAX_KEPT) break;
      this.#kept.delete(key);
      this.#parts.forget(oldest.part);
    }
    return kept;
  }

  #markStale(key: number): void {
    if (this.#drawing) return;
    this.#stale.add(key);
    this.#insides.tui.requestRender();
  }

  /** Pi's own component keeps a renderer's state and context. It would swallow an error, and put a box around the rest. */
  #newCall(wanted: Wanted, kept: Kept): ToolExecutionComponent {
    const { renderCall, renderResult } = this.#insides.toolRenderers(wanted.type) ?? {};
    const guarded = <Args extends unknown[]>(render: ((...args: Args) => Component) | undefined) =>
      render &&
      // Many a renderer throws at half a call's arguments. Pi's fallback then stands in until the next change.
      ((...args: Args) =>
        kept.unfinished ? render(...args) : (kept.part.attempt(() => render(...args)) ?? new Container()));
    const renderers: ToolRenderers = {
      renderShell: "self",
      renderCall: guarded(renderCall),
      renderResult: guarded(renderResult),
    };
    const tui = { requestRender: () => this.#markStale(wanted.key) } as TUI;
    const args = this.#sources.call(wanted.id ?? "", wanted.timestamp)?.args();
    const cwd = this.#insides.session.sessionManager.getCwd();
    return new ToolExecutionComponent(wanted.type, wanted.id ?? "", args, { outputPad: 0 }, renderers, tui, cwd);
  }

  #call(wanted: Wanted, kept: Kept): Component | undefined {
    const source = this.#sources.call(wanted.id ?? "", wanted.timestamp);
    if (!source) return;
    kept.unfinished = source.phase === "done" ? undefined : wanted;
    kept.call ??= this.#newCall(wanted, kept);
    kept.call.updateArgs(source.args());
    if (source.result) kept.call.updateResult(source.result, source.phase !== "done");
    if (source.phase !== "streaming") kept.call.setArgsComplete();
    if (source.phase === "running") kept.call.markExecutionStarted();
    kept.call.setExpanded(wanted.expanded);
    return kept.call;
  }

  #component(wanted: Wanted, kept: Kept): Component | undefined {
    if (wanted.kind === "tools") return this.#call(wanted, kept);
    const options = { expanded: wanted.expanded, outputPad: 0, keyText, keyHint };
    const { theme } = this.#insides.ui;
    if (wanted.kind === "messages") {
      const message = this.#sources.message(wanted);
      return message && this.#insides.messageRenderer(wanted.type)?.(message, options, theme);
    }
    const entry = this.#sources.entry(wanted.id ?? "");
    return entry?.type === "custom" ? this.#insides.entryRenderer(wanted.type)?.(entry, options, theme) : undefined;
  }

  /** No lines leave the entry as pivi draws it. */
  render(wanted: Wanted): string[] {
    const kept = this.#keep(wanted);
    const width = this.#screen.look.widths.transcript;
    this.#drawing = true;
    this.#screen.drawing = width;
    kept.part.component = kept.part.attempt(() => this.#component(wanted, kept));
    const lines = kept.part.render(width);
    this.#drawing = false;
    this.#screen.drawing = undefined;
    return kept.part.broken ? [] : fitted(lines, width);
  }

  /** A renderer stops its timers at the result, which the editor does not ask for if the call has left its view. */
  finishCalls(): void {
    for (const { unfinished } of [...this.#kept.values()]) if (unfinished) this.render(unfinished);
  }

  retire(): void {
    for (const { part } of this.#kept.values()) this.#parts.forget(part);
    this.#kept.clear();
    this.#stale.clear();
  }
}
