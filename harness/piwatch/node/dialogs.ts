// Follows the dialogs in Pi's terminal, and answers them. It is the one use of their components' insides.
import { BorderedLoader, type ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import type { Link } from "./link.ts";
import { noteError } from "./log.ts";
import type { Work } from "./work.ts";

const ESCAPE = "\x1b";

interface Dialog {
  method: string;
  title: string;
  options?: string[];
  message?: string;
  prefill?: string | undefined;
  passive?: boolean;
}

type Answerable = Component & {
  onSelectCallback?(option: string): void;
  onSubmitCallback?(text: string): void;
  onCancelCallback?(): void;
};

export const isPassive = (overlay: unknown) =>
  Boolean((overlay as { nonCapturing?: boolean } | undefined)?.nonCapturing);

export class Dialogs {
  readonly #open = new Map<number, { dialog: Dialog; component: Answerable | null | undefined }>();
  readonly #link: Link;
  readonly #work: Work;
  readonly #focused: () => Component | null | undefined;

  constructor(link: Link, work: Work, focused: () => Component | null | undefined) {
    this.#link = link;
    this.#work = work;
    this.#focused = focused;
  }

  titles(): string[] {
    return [...this.#open.values()].map(({ dialog }) => String(dialog.title));
  }

  /** Pi's loader is a component that waits for the extension, and not for the user. */
  isLoading(): boolean {
    return [...this.#open.values()].at(-1)?.component instanceof BorderedLoader;
  }

  /** An overlay that never took the keys, as a panel of progress, asks nothing. One that is only hidden still does. */
  asks(): boolean {
    return [...this.#open.values()].some(({ dialog, component }) => !dialog.passive || component === this.#focused());
  }

  newest(): number | undefined {
    return [...this.#open.keys()].at(-1);
  }

  /** Pi drops the dialogs of extensions that it replaces, and leaves their promises open. */
  abandon(): void {
    for (const id of this.#open.keys()) this.#close(id);
  }

  watch(ui: ExtensionUIContext): ExtensionUIContext {
    const ask = <Answer>(dialog: Dialog, open: (id: number) => Promise<Answer>) =>
      this.#work.waitForUser((id) => {
        // First, since a component may block Pi as it opens.
        this.#link.send({ type: "extension_ui_request", id, ...dialog });
        const answer = open(id);
        this.#open.set(id, { dialog, component: this.#focused() });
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
        ask({ method: "custom", title: "a component", passive: isPassive(options?.overlayOptions) }, (id) => {
          // Until the component is made, keys would still go to the editor.
          const tracked: typeof create = (...args) =>
            this.#work.track("a component's factory", async () => {
              const component = await create(...args);
              Object.assign(this.#open.get(id) ?? {}, { component });
              return component;
            });
          return ui.custom(tracked, options);
        }),
    };
  }

  /** Sends no keys, since their effect depends on the user's bindings, the cursor and what has been typed. */
  answer(id: number, text: string | null): void {
    const { dialog, component } = this.#open.get(id) ?? {};
    if (!dialog || !component) return;
    if (dialog.method === "custom") {
      component.handleInput?.(ESCAPE);
      return;
    }
    const give =
      text === null ? component.onCancelCallback : (component.onSelectCallback ?? component.onSubmitCallback);
    if (give) give(text ?? "");
    else
      noteError(
        "",
        `the answer to "${dialog.title}"`,
        "This Pi's dialogs have other fields, so only keys can answer them.",
      );
  }

  #close(id: number): void {
    if (this.#open.delete(id)) this.#link.send({ type: "extension_ui_closed", id });
  }
}
