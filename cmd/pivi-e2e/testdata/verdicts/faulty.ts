import { spawn } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";

function readField(holder?: { field: string }): string {
  return (holder as { field: string }).field;
}

export default function faulty(pi: ExtensionAPI): void {
  const tool = (name: string, execute: () => Promise<string>) =>
    pi.registerTool({
      name,
      label: name,
      description: name,
      parameters: Type.Object({}),
      execute: async () => ({ content: [{ type: "text", text: await execute() }], details: {} }),
    });
  tool("crash", async () => readField());
  tool("hang", () => new Promise(() => {}));
  const command = (name: string, handler: Parameters<ExtensionAPI["registerCommand"]>[1]["handler"]) =>
    pi.registerCommand(name, { handler });
  pi.registerTool({
    name: "give_up",
    label: "give_up",
    description: "Aborts the run, and then throws.",
    parameters: Type.Object({ clumsily: Type.Boolean() }),
    async execute(_, { clumsily }, _signal, _update, ctx) {
      ctx.abort();
      throw new Error(clumsily ? readField() : "cancelled");
    },
  });
  command("gate", async () => void pi.on("tool_call", () => ({ block: true, reason: "outside the project" })));
  command("broken-gate", async () => void pi.on("tool_call", () => void readField()));
  command("reject", async () => void Promise.resolve().then(() => readField()));
  command("log-and-throw", async () => {
    console.error("no kiln was named");
    readField();
  });
  command("exit", async (code) => process.exit(Number(code)));
  command("signal", async (signal) => void process.kill(process.pid, signal));
  command("ask", async (_, { ui }) => {
    console.log("a line of the log");
    ui.notify("the kiln is cold", "warning");
    await ui.confirm("Light the kiln?", "It takes an hour.");
  });
  command("save", async (settings) => writeFileSync(`${getAgentDir()}/settings.json`, settings));
  command("spoil", async () => appendFileSync(`${getAgentDir()}/settings.json`, "}"));
  command("throw-later", async () => void pi.on("session_shutdown", () => void readField()));
  command("shut-down", async (_, ctx) => ctx.shutdown());
  command("leak", async () => spawn("tail", ["-f", "/dev/null"], { detached: true, stdio: "ignore" }).unref());
  command("stay", async () => void pi.on("session_shutdown", () => new Promise(() => {})));
  command("draw-badly", async () => {
    pi.registerMessageRenderer("note", () => void readField());
    pi.sendMessage({ customType: "note", content: "A note", display: true });
  });
  pi.registerShortcut("ctrl+shift+k", { handler: () => void readField() });
  pi.registerTool({
    name: "smudge",
    label: "smudge",
    description: "Works, and cannot be drawn.",
    parameters: Type.Object({}),
    execute: async () => ({ content: [{ type: "text", text: "fine" }], details: {} }),
    renderResult() {
      throw new Error("out of ink");
    },
  });
  command("ask-later", async () => {
    pi.on("agent_end", async (_, { ui }) => {
      await ui.select("What next?", ["Rest"]);
      await ui.custom((_tui, _theme, _keys, done) => ({ render: () => ["Sure?"], invalidate() {}, handleInput: done }));
    });
  });
  command("fail-later", async () => void pi.on("session_shutdown", () => process.exit(4)));
}
