// Tries companion/host/pi_insides.ts on this Pi. The command /try notifies what each of its trials finds.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type ExtensionAPI, keyText } from "@earendil-works/pi-coding-agent";
import { stripTerminalSequences, Text } from "@earendil-works/pi-tui";
import { aroundBinding, Insides, missingInsides } from "../../../companion/host/pi_insides.ts";
import { Screen } from "../../../companion/host/screen.ts";

const colours = { background: "light", trueColour: true, fg: "#000000", bg: "#ffffff" };
const screen = new Screen(
  { columns: 100, rows: 30, widths: { panel: 60, prompt: 57, transcript: 57 }, colours },
  () => {},
);
const told: string[] = [];
let insides: Insides;

const shown = () => stripTerminalSequences(insides.inline?.render(200).join("\n") ?? "");

async function until(holds: () => unknown): Promise<void> {
  while (!holds()) await nextTurn();
}

const trials: Record<string, () => unknown> = {
  missing: () => missingInsides().join(),
  keys: () => keyText("app.tools.expand"),
  async theme() {
    await insides.applyTheme("light");
    return insides.ui.theme.appearance;
  },
  async custom() {
    const result = insides.ui.custom((_tui, _theme, _keys, done) =>
      Object.assign(new Text("Asking"), { handleInput: done }),
    );
    await until(() => insides.focused);
    const before = shown().trim();
    screen.press("k");
    return `${before} ${await result} ${insides.inline} ${insides.focused}`;
  },
  overlay() {
    insides.tui.showOverlay(new Text("Over"), { anchor: "bottom-right", width: "20%" });
    const { row, col, width } = insides.layOut(insides.overlays()[0], 5, 100, 30);
    return `${row} ${col} ${width} ${insides.focused === insides.overlays()[0].component}`;
  },
  footer() {
    insides.footerData.setExtensionStatus("key", "text");
    return [...insides.footerData.getExtensionStatuses()].join();
  },
  async screens() {
    const opened = [];
    for (const command of ["/settings", "/trust", "/scoped-models", "/login"]) {
      await insides.runCommand(command);
      opened.push(insides.inline !== undefined && insides.focused !== undefined);
      insides.closeCommand();
    }
    return `${opened} ${insides.inline}`;
  },
  async page() {
    await insides.runCommand("/session");
    return `${insides.takePrinted(80).join().includes("Session Info")} ${insides.takePrinted(80).length}`;
  },
  async secret() {
    const login = insides.runCommand("/login groq");
    await until(() => shown().includes("API key"));
    screen.press("\x1b[200~gsk-secret\x1b[201~");
    const typed = /> (\S+)/.exec(shown())?.[1];
    screen.press("\r");
    const submitted = shown().includes("secret");
    await login;
    return `${typed} ${submitted} ${told[0]?.split(".")[0]}`;
  },
  registered() {
    const own = insides.extensions().find(({ path }) => path.endsWith("host.ts"));
    const renderers = [
      insides.messageRenderer("note"),
      insides.entryRenderer("mark"),
      insides.toolRenderers("bash")?.renderResult,
    ];
    return `${own?.messages} ${own?.entries} ${[...insides.shortcuts().keys()]} ${renderers.map((each) => typeof each)}`;
  },
  resolved: () => ["ls", "read"].map((tool) => insides.hasResolvedRenderers(tool)).join(),
};

export default function (pi: ExtensionAPI): void {
  aroundBinding((session, bindings, bind) => {
    const hooks = { draw() {}, invalidate() {}, tell: (message: string) => told.push(message), async reload() {} };
    insides = new Insides(session, screen, hooks);
    insides.follow(session);
    return bind({ ...bindings, mode: "tui" });
  });
  pi.registerShortcut("alt+z", { handler() {} });
  pi.registerMessageRenderer("note", () => undefined);
  pi.registerEntryRenderer("mark", () => undefined);
  pi.registerToolRenderer((tool, next) => (tool === "ls" ? { renderCall: () => new Text("Listing") } : next()));
  pi.registerCommand("try", {
    handler: async (name, { ui, mode }) => ui.notify(String(name === "mode" ? mode : await trials[name]())),
  });
}
