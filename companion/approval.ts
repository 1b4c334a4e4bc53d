// Asks the user before a tool that vim.g.pivi_ask_before names is run.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";

const QUESTIONS = new Map([
  ["bash", { title: "Run this command?", argument: "command" }],
  ["nvim_lua", { title: "Run this Lua in Neovim?", argument: "code" }],
]);
const RUN = "Run it";
const REFUSE = "Refuse";
const EXPLAIN = "Refuse, and say why";
// A suspended editor should not hold up a tool that needs no answer.
const PATIENCE_MS = 2000;

/** The code, with no character that is hidden or moves others. */
function visible(code: string): string {
  return code.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (character) => `<${character.codePointAt(0)?.toString(16)}>`);
}

/** Resolves with what to tell the model, unless the user agrees. */
async function refusal(question: string, ctx: ExtensionContext): Promise<string | undefined> {
  const options = ctx.signal ? { signal: ctx.signal } : {};
  const choice = await ctx.ui.select(question, [RUN, REFUSE, EXPLAIN], options);
  if (choice === RUN) return undefined;
  if (!choice) return "Not run: the question was cancelled.";
  const reason = choice === EXPLAIN ? (await ctx.ui.input("Tell Pi why:", undefined, options))?.trim() : "";
  return `Refused by the user.\nNothing was run.${reason ? ` The user says: ${reason}` : ""}`;
}

export function askBeforeRunning(pi: ExtensionAPI, bridge: Bridge): void {
  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const question = QUESTIONS.get(toolName);
    if (!question) return undefined;
    const options = { signal: ctx.signal, timeout: PATIENCE_MS };
    bridge.askBefore = await bridge.call<string[]>("ask_before", {}, options).catch(() => bridge.askBefore);
    if (!bridge.askBefore.includes(toolName)) return undefined;
    const code = String((input as Record<string, unknown>)[question.argument]);
    const reason = await refusal(`${question.title}\n\n${visible(code)}`, ctx);
    return reason ? { block: true, reason } : undefined;
  });
}
