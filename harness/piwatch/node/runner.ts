// The one use of Pi's ExtensionRunner, which is no documented interface. No event gives an extension the errors of
// others, RPC mode drops their stacks, and no handler can ask to be the last.
import {
  type ExtensionError,
  ExtensionRunner,
  type ToolCallEvent,
  type ToolCallEventResult,
} from "@earendil-works/pi-coding-agent";

export interface Watcher {
  /** An error that Pi reports of an extension. */
  reported(error: ExtensionError): void;
  /** What a tool, a command or a `tool_call` handler throws, of which Pi keeps only the message. */
  thrown(error: Error): void;
  /** Can block a call that no extension has blocked. Pi asks only if `tool_call` has a handler. */
  judge(call: ToolCallEvent, cwd: string): ToolCallEventResult | undefined;
}

/** If a method is missing, Pi does not start. */
export function watchRunner(watcher: Watcher): void {
  const runner = ExtensionRunner.prototype;
  const { emitError, emitToolCall, createContext, getCommand, getAllRegisteredTools } = runner;
  const needed = { emitError, emitToolCall, createContext, getCommand, getAllRegisteredTools };
  for (const [name, method] of Object.entries(needed)) {
    if (!method) throw new Error(`This Pi has no ExtensionRunner.${name}, so its extensions cannot be watched.`);
  }
  const watched = async <Result>(run: () => Promise<Result>): Promise<Result> => {
    try {
      return await run();
    } catch (error) {
      if (error instanceof Error) watcher.thrown(error);
      throw error;
    }
  };
  runner.emitError = function (error) {
    watcher.reported(error);
    emitError.call(this, error);
  };
  runner.emitToolCall = async function (call) {
    const verdict = await watched(() => emitToolCall.call(this, call));
    return verdict?.block ? verdict : (watcher.judge(call, createContext.call(this).cwd) ?? verdict);
  };
  runner.getCommand = function (name) {
    const command = getCommand.call(this, name);
    return command && { ...command, handler: (...args) => watched(() => command.handler(...args)) };
  };
  runner.getAllRegisteredTools = function () {
    return getAllRegisteredTools.call(this).map((tool) => {
      const execute: typeof tool.definition.execute = (...args) => watched(() => tool.definition.execute(...args));
      return { ...tool, definition: Object.assign(Object.create(tool.definition), tool.definition, { execute }) };
    });
  };
}
