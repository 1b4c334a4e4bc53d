// The one use of Pi's ExtensionRunner, which is no documented interface. No event gives an extension the errors of
// others or what they show, RPC mode drops the stacks, and no handler can ask to be the last.
import {
  AgentSession,
  type ExtensionError,
  ExtensionRunner,
  type ExtensionUIContext,
  ModelRuntime,
  type ToolCallEvent,
  type ToolCallEventResult,
  type ToolExecutionEndEvent,
  type ToolExecutionStartEvent,
} from "@earendil-works/pi-coding-agent";

export interface Watcher {
  /** An error that Pi reports of an extension. */
  reported(error: ExtensionError): void;
  /** What a tool, a command or a `tool_call` handler throws, of which Pi keeps only the message. */
  thrown(error: unknown, inHandler: boolean): void;
  /** An extension has called `ctx.shutdown()` in Pi's own session. */
  shutdown(): void;
  /** Returns the component that a renderer has made. */
  drawn<Made>(where: string, component: Made): Made;
  /** What a shortcut or a renderer throws, which Pi reports to nobody. `midCall`: its arguments still stream. */
  swallowed(extension: string, where: string, error: unknown, midCall?: boolean): void;
  /** Pi's own session, whenever a mode takes it up. */
  bound(session: AgentSession): void;
  /** Returns what the extensions of Pi's own session get as `ctx.ui`. */
  watchUI(runner: ExtensionRunner, ui: ExtensionUIContext, mode?: string): ExtensionUIContext;
  /** Returns what to call once the handlers of an event have ended. */
  handling(event: string): () => void;
  /** Runs work that nothing of Pi's awaits. */
  track<Result>(name: string, run: () => Promise<Result>): Promise<Result>;
  /** These are told of every session's calls, also of one that an extension runs in this process. */
  called(call: ToolExecutionStartEvent): void;
  returned(call: ToolExecutionEndEvent, aborted: boolean): void;
  /** Returns what to call once the command has ended, or waits for the run to end. */
  commandBegun(name: string): () => void;
  /** Can block a call that no extension has blocked. */
  judge(call: ToolCallEvent, cwd: string): ToolCallEventResult | undefined;
}

const runner = ExtensionRunner.prototype;

function need(methods: Record<string, unknown>, owner = "ExtensionRunner"): void {
  for (const [name, method] of Object.entries(methods)) {
    if (!method) throw new Error(`This Pi has no ${owner}.${name}, so its extensions cannot be watched.`);
  }
}

/** If a method is missing, Pi does not start. */
export function watchRunner(watcher: Watcher): void {
  watchCalls(watcher);
  watchUnawaited(watcher);
  watchInterface(watcher);
  watchRenderers(watcher);
  watchHandlers(watcher);
}

type Emitter = (this: ExtensionRunner, ...args: unknown[]) => unknown;

/** Some events have a method of their own, such as emitBeforeAgentStart. */
function watchHandlers(watcher: Watcher): void {
  const methods = runner as unknown as Record<string, Emitter>;
  for (const name of Object.getOwnPropertyNames(runner).filter((each) => /^emit(?!Error)/.test(each))) {
    const emit = methods[name] as Emitter;
    const spelt = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replace("emit_", "");
    methods[name] = function (...args) {
      const event = String((args[0] as { type?: unknown } | undefined)?.type ?? spelt);
      const handled = emit.apply(this, args);
      if (handled instanceof Promise && this.hasHandlers(event)) {
        const over = watcher.handling(event);
        handled.then(over, over);
      }
      return handled;
    };
  }
}

function isAborted(session: ExtensionRunner): boolean {
  try {
    return session.createContext().signal?.aborted ?? false;
  } catch {
    // Its session has been thrown away.
    return true;
  }
}

function watchCalls(watcher: Watcher): void {
  const { emit, emitError, emitToolCall, hasHandlers, createContext, getCommand, getAllRegisteredTools } = runner;
  need({ emit, emitError, emitToolCall, hasHandlers, createContext, getCommand, getAllRegisteredTools });
  const watched = async <Result>(run: () => Promise<Result>, inHandler = false): Promise<Result> => {
    try {
      return await run();
    } catch (error) {
      watcher.thrown(error, inHandler);
      throw error;
    }
  };
  runner.emitError = function (error) {
    watcher.reported(error);
    emitError.call(this, error);
  };
  runner.emit = function (this: ExtensionRunner, event) {
    if (event.type === "tool_execution_start") watcher.called(event);
    if (event.type === "tool_execution_end") watcher.returned(event, isAborted(this));
    return emit.call(this, event);
  } as typeof emit;
  runner.hasHandlers = function (type) {
    return type === "tool_call" || hasHandlers.call(this, type);
  };
  runner.emitToolCall = async function (call) {
    const verdict = await watched(() => emitToolCall.call(this, call), true);
    return verdict?.block ? verdict : (watcher.judge(call, createContext.call(this).cwd) ?? verdict);
  };
  runner.getCommand = function (name) {
    const command = getCommand.call(this, name);
    if (!command) return command;
    const handler: typeof command.handler = (text, ctx) => {
      const over = watcher.commandBegun(name);
      const { waitForIdle } = ctx;
      ctx.waitForIdle = () => {
        if (!ctx.isIdle()) over();
        return waitForIdle();
      };
      return watched(() => command.handler(text, ctx)).finally(over);
    };
    return { ...command, handler };
  };
  runner.getAllRegisteredTools = function () {
    return getAllRegisteredTools.call(this).map((tool) => {
      const execute: typeof tool.definition.execute = (...args) => watched(() => tool.definition.execute(...args));
      return { ...tool, definition: Object.assign(Object.create(tool.definition), tool.definition, { execute }) };
    });
  };
}

/** An extension may run sessions of its own in this process, which do not load the harness's extensions. */
function isPisOwn(loaded: ExtensionRunner): boolean {
  return loaded.getExtensionPaths().some((path) => /\/harness\/\w+\/monitor\.ts$/.test(path));
}

function watchUnawaited(watcher: Watcher): void {
  const { emit } = runner;
  const { sendUserMessage } = AgentSession.prototype;
  need({ sendUserMessage }, "AgentSession");
  runner.emit = function (this: ExtensionRunner, event) {
    const unawaited = event.type === "thinking_level_select" || event.type === "session_info_changed";
    const run = () => emit.call(this, event);
    return unawaited && this.hasHandlers(event.type) ? watcher.track(`a handler of ${event.type}`, run) : run();
  } as typeof emit;
  AgentSession.prototype.sendUserMessage = function (...args) {
    const run = () => sendUserMessage.apply(this, args);
    return isPisOwn(this.extensionRunner) ? watcher.track("sendUserMessage", run) : run();
  };
  // Pi closes the selector of /logout first.
  const { logout } = ModelRuntime.prototype;
  need({ logout }, "ModelRuntime");
  ModelRuntime.prototype.logout = function (...args) {
    return watcher.track("a logout", () => logout.apply(this, args));
  };
}

function watchInterface(watcher: Watcher): void {
  const { setUIContext, getUIContext, getShortcuts, getExtensionPaths, createCommandContext, bindCore } = runner;
  need({ setUIContext, getUIContext, getShortcuts, getExtensionPaths, createCommandContext, bindCore });
  runner.bindCore = function (actions, context, ...more) {
    const shutdown = () => {
      if (isPisOwn(this)) watcher.shutdown();
      context.shutdown();
    };
    bindCore.call(this, actions, { ...context, shutdown }, ...more);
  };
  const { bindExtensions } = AgentSession.prototype;
  need({ bindExtensions }, "AgentSession");
  AgentSession.prototype.bindExtensions = function (bindings) {
    if (isPisOwn(this.extensionRunner)) watcher.bound(this);
    return bindExtensions.call(this, bindings);
  };
  runner.setUIContext = function (ui, mode) {
    setUIContext.call(this, ui && isPisOwn(this) ? watcher.watchUI(this, ui, mode) : ui, mode);
  };
  runner.getShortcuts = function (keybindings) {
    const shortcuts = getShortcuts.call(this, keybindings);
    for (const [key, shortcut] of shortcuts) {
      const handler: typeof shortcut.handler = (ctx) =>
        watcher.track(`the shortcut ${key}`, async () => {
          try {
            // Pi's terminal makes each shortcut an interface of its own.
            await shortcut.handler(
              ctx.ui === this.getUIContext() ? ctx : { ...ctx, ui: watcher.watchUI(this, ctx.ui) },
            );
          } catch (error) {
            watcher.swallowed(shortcut.extensionPath, `the shortcut ${key}`, error);
            throw error;
          }
        });
      shortcuts.set(key, { ...shortcut, handler });
    }
    return shortcuts;
  };
}

function watchRenderers(watcher: Watcher): void {
  const { resolveToolRenderers, getMessageRenderer, getEntryRenderer } = runner;
  need({ resolveToolRenderers, getMessageRenderer, getEntryRenderer });
  // A renderer runs at each change of its call.
  const told = new Set<string>();
  const watched = <Render extends (...args: never[]) => unknown>(where: string, render: Render) =>
    new Proxy(render, {
      apply(...call) {
        try {
          return watcher.drawn(where, Reflect.apply(...call));
        } catch (error) {
          const context = call[2][2] as { argsComplete?: boolean; executionStarted?: boolean } | undefined;
          const midCall = context?.argsComplete === false && !context.executionStarted;
          if (!told.has(`${where} ${error} ${midCall}`)) watcher.swallowed("", where, error, midCall);
          told.add(`${where} ${error} ${midCall}`);
          throw error;
        }
      },
    });
  runner.resolveToolRenderers = function (tool, base) {
    const found = resolveToolRenderers.call(this, tool, base);
    if (!found) return found;
    const { renderCall, renderResult } = found;
    return Object.assign(
      Object.create(found),
      found,
      renderCall && { renderCall: watched(`renderCall of the tool ${tool}`, renderCall) },
      renderResult && { renderResult: watched(`renderResult of the tool ${tool}`, renderResult) },
    );
  };
  runner.getMessageRenderer = function (type) {
    const render = getMessageRenderer.call(this, type);
    return render && watched(`the renderer of the message ${type}`, render);
  };
  runner.getEntryRenderer = function (type) {
    const render = getEntryRenderer.call(this, type);
    return render && watched(`the renderer of the entry ${type}`, render);
  };
}
