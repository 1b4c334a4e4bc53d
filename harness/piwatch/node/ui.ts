// Keeps what extensions have put into Pi's user interface, whichever mode shows it.
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import { note } from "./log.ts";

/** It lasts as long as one load of the extensions: until a reload, or another session. */
export class Shown {
  readonly statuses = new Map<string, string>();
  readonly widgets = new Map<string, string[] | Component>();
  /** The keys of widgets that are components, in a mode that draws none. */
  readonly undrawn = new Set<string>();
  title = "";
  editorText = "";
}

export function watchShown(ui: ExtensionUIContext, shown: Shown): ExtensionUIContext {
  return {
    ...ui,
    notify(message, type) {
      note("notice", { name: type ?? "info", text: String(message) });
      ui.notify(message, type);
    },
    setStatus(key, text) {
      if (text === undefined) shown.statuses.delete(key);
      else shown.statuses.set(key, String(text));
      ui.setStatus(key, text);
    },
    setWidget(key, content, options) {
      shown.widgets.delete(key);
      shown.undrawn.delete(key);
      if (typeof content !== "function") {
        if (content) shown.widgets.set(key, content);
        return ui.setWidget(key, content, options);
      }
      shown.undrawn.add(key);
      const create: typeof content = (...args) => {
        const component = content(...args);
        shown.undrawn.delete(key);
        shown.widgets.set(key, component);
        return component;
      };
      ui.setWidget(key, create, options);
    },
    setTitle(title) {
      shown.title = String(title);
      ui.setTitle(title);
    },
    setEditorText(text) {
      shown.editorText = String(text);
      ui.setEditorText(text);
    },
    pasteToEditor(text) {
      shown.editorText = String(text);
      ui.pasteToEditor(text);
    },
  };
}
