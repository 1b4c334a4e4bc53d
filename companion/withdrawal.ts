// An extension can take a question back with an AbortSignal, and Pi's RPC mode does not say so.
// All extensions share one ctx.ui. That is no documented interface, and only this file relies on it.
import type { ExtensionAPI, ExtensionUIDialogOptions } from "@earendil-works/pi-coding-agent";

/** The status key under which the editor is told. On Pi's output it cannot overtake the question. */
const WITHDRAWN = "pivi-withdrawn";

export function reportWithdrawals(pi: ExtensionAPI): void {
  pi.on("session_start", (_event, { ui }) => {
    function reporting<Detail, Result>(
      method: string,
      ask: (title: string, detail: Detail, options?: ExtensionUIDialogOptions) => Promise<Result>,
    ): typeof ask {
      return (title, detail, options) => {
        const report = () => ui.setStatus(WITHDRAWN, JSON.stringify({ method, title, detail }));
        options?.signal?.addEventListener("abort", report);
        return ask(title, detail, options).finally(() => options?.signal?.removeEventListener("abort", report));
      };
    }
    ui.select = reporting("select", ui.select);
    ui.confirm = reporting("confirm", ui.confirm);
    ui.input = reporting("input", ui.input);
  });
}
