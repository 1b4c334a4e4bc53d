// Writes down what happens inside a Pi of any mode, for the guards and for a failure's clues. witness.go reads it.
import { errorMonitor } from "node:events";
import { appendFileSync } from "node:fs";
import { type ExtensionAPI, ExtensionRunner, hasTrustRequiringProjectResources } from "@earendil-works/pi-coding-agent";

const LOG = `${process.env.PIVI_E2E_SANDBOX}/witness.log`;
const WATCHING = Symbol.for("pivi-e2e.witness");

function note(kind: string, fields: object): void {
  appendFileSync(LOG, `${JSON.stringify({ kind, pid: process.pid, at: Date.now(), ...fields })}\n`);
}

/** Pi keeps only the message of what a tool or a command throws. */
function notingStack<Args extends unknown[], Result>(
  run: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return async (...args) => {
    try {
      return await run(...args);
    } catch (error) {
      if (error instanceof Error) note("stack", { text: error.message, stack: error.stack });
      throw error;
    }
  };
}

/**
 * No event gives an extension the errors of others, and RPC mode drops their stacks. So Pi's ExtensionRunner is
 * wrapped, which is no documented interface. If a method is missing, Pi does not start.
 */
function watchErrors(): void {
  const runner = ExtensionRunner.prototype;
  const { emitError, getCommand, getAllRegisteredTools } = runner;
  for (const [name, method] of Object.entries({ emitError, getCommand, getAllRegisteredTools })) {
    if (!method) throw new Error(`This Pi has no ExtensionRunner.${name}, so its extensions' errors cannot be seen.`);
  }
  runner.emitError = function (error) {
    if (error.stack) note("stack", { text: error.error, stack: error.stack });
    note("error", { name: error.extensionPath, event: error.event, text: error.error });
    emitError.call(this, error);
  };
  runner.getCommand = function (name) {
    const command = getCommand.call(this, name);
    return command && { ...command, handler: notingStack((...args) => command.handler(...args)) };
  };
  runner.getAllRegisteredTools = function () {
    return getAllRegisteredTools.call(this).map((tool) => {
      const execute: typeof tool.definition.execute = notingStack((...args) => tool.definition.execute(...args));
      return { ...tool, definition: Object.assign(Object.create(tool.definition), tool.definition, { execute }) };
    });
  };
}

function textOf(result: { content?: { text?: string; mimeType?: string }[] } | undefined): string {
  const parts = Array.isArray(result?.content) ? result.content : [];
  return parts.map((part) => (part.mimeType ? `[${part.mimeType}]` : part.text)).join("\n");
}

export default function (pi: ExtensionAPI): void {
  // A reload runs this again.
  if (!(WATCHING in globalThis)) {
    Object.assign(globalThis, { [WATCHING]: true });
    // A compiled Pi does not run preload.cjs.
    delete process.env.PIVI_E2E_SHIMMED;
    process.on("exit", (code) => note("exit", { code }));
    process.stdout.on(errorMonitor, () => note("unheard", {}));
    watchErrors();
    // Until a session starts, Pi may be waiting to be told.
    note("session", { untrusted: hasTrustRequiringProjectResources(process.cwd()) });
  }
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
