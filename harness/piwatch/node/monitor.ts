// Writes down what happens inside a Pi of any mode, for the guards and for a failure's clues. ../log.go reads it.
import { errorMonitor } from "node:events";
import { appendFileSync } from "node:fs";
import { type ExtensionAPI, hasTrustRequiringProjectResources } from "@earendil-works/pi-coding-agent";
import { confineWrites } from "./confine.ts";
import { watchRunner } from "./runner.ts";

const LOG = `${process.env.PIVI_E2E_SANDBOX}/monitor.log`;
const WATCHING = Symbol.for("pivi-e2e.monitor");

function note(kind: string, fields: object): void {
  appendFileSync(LOG, `${JSON.stringify({ kind, pid: process.pid, at: Date.now(), ...fields })}\n`);
}

// No code throws these to say that it was cancelled.
const MISTAKES = [TypeError, ReferenceError, RangeError, SyntaxError];

function watchProcess(): void {
  // A compiled Pi does not run preload.cjs.
  delete process.env.PIVI_E2E_SHIMMED;
  process.on("exit", (code) => note("exit", { code }));
  process.on("uncaughtExceptionMonitor", (error) => note("crash", { text: error?.stack ?? String(error) }));
  process.stdout.on(errorMonitor, () => note("broken pipe", {}));
  watchRunner({
    reported(error) {
      if (error.stack) note("stack", { text: error.error, stack: error.stack });
      note("error", { name: error.extensionPath, event: error.event, text: error.error });
    },
    thrown(error) {
      const mistake = MISTAKES.some((kind) => error instanceof kind);
      note("stack", { text: error.message, stack: error.stack, mistake });
    },
    judge: confineWrites,
  });
}

function textOf(result: { content?: { text?: string; mimeType?: string }[] } | undefined): string {
  const parts = Array.isArray(result?.content) ? result.content : [];
  return parts.map((part) => (part.mimeType ? `[${part.mimeType}]` : part.text)).join("\n");
}

export default function (pi: ExtensionAPI): void {
  // A reload runs this again.
  if (!(WATCHING in globalThis)) {
    Object.assign(globalThis, { [WATCHING]: true });
    watchProcess();
    // Until a session starts, Pi may be waiting to be told.
    note("session", { untrusted: hasTrustRequiringProjectResources(process.cwd()) });
  }
  // So that Pi puts every call to confineWrites.
  pi.on("tool_call", () => undefined);
  pi.on("session_start", (_, ctx) => {
    const untrusted = !ctx.isProjectTrusted() && hasTrustRequiringProjectResources(ctx.cwd);
    note("session", { untrusted, name: ctx.sessionManager.getSessionFile() });
  });
  pi.on("tool_execution_start", ({ toolCallId, toolName, args }) => {
    note("call", { id: toolCallId, name: toolName, text: JSON.stringify(args) });
  });
  pi.on("tool_execution_end", ({ toolCallId, toolName, result, isError, parentToolCallId }, ctx) => {
    const circumstances = { aborted: ctx.signal?.aborted, nested: parentToolCallId !== undefined };
    note("result", { id: toolCallId, name: toolName, text: textOf(result), failed: isError, ...circumstances });
  });
}
