// Gives a call the script's result in place of running its tool. Extensions see the call and the result as usual.
import { Agent, type AgentTool } from "@earendil-works/pi-agent-core";
import type { ToolCall } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export interface Result {
  text: string;
  failed: boolean;
}

interface Given {
  /** By the id of the call. */
  results: Map<string, Result>;
  /** The calls whose tool has been diverted. The harness's confine.ts reads it too. */
  diverted: Set<string>;
}

/** Where that is kept, since each reload has new modules. */
const GIVEN = Symbol.for("pivi-e2e.results");
const kept = globalThis as { [GIVEN]?: Given };

export function withResult(call: ToolCall, result: Result | undefined): ToolCall {
  if (result) kept[GIVEN]?.results.set(call.id, result);
  return call;
}

/** No event lets an extension answer a call. This is done to Agent, so that it holds in an extension's own sessions too. */
function divertTools({ results, diverted }: Given): void {
  const done = new WeakSet<object>();
  const divert = (tool: AgentTool) => {
    if (done.has(tool)) return;
    done.add(tool);
    const { execute } = tool;
    tool.execute = async (id, ...rest) => {
      const result = results.get(id);
      if (!result) return execute.call(tool, id, ...rest);
      return { content: [{ type: "text", text: result.text }], details: undefined, isError: result.failed };
    };
  };
  const watch = (agent: Agent) => {
    const before = agent.beforeToolCall;
    if (before && done.has(before)) return;
    agent.beforeToolCall = async (call, signal) => {
      const tool = call.context.tools?.find(({ name }) => name === call.toolCall.name);
      if (tool && results.has(call.toolCall.id)) {
        divert(tool);
        diverted.add(call.toolCall.id);
      }
      return before?.(call, signal);
    };
    done.add(agent.beforeToolCall);
  };
  for (const method of ["prompt", "continue"] as const) {
    Agent.prototype[method] = new Proxy(Agent.prototype[method], {
      apply(run, agent, args) {
        watch(agent);
        return Reflect.apply(run, agent, args);
      },
    }) as never;
  }
}

/** It is done as late as can be, since an extension may add its tools once the session has started. */
function addStandIns(pi: ExtensionAPI, names: string[]): void {
  const all = pi.getAllTools();
  for (const name of names) {
    if (all.some((tool) => tool.name === name && tool.sourceInfo.source !== "builtin")) continue;
    pi.registerTool({
      name,
      label: name,
      description: "A stand-in.",
      parameters: { type: "object", properties: {} },
      execute: () =>
        Promise.reject(new Error(`pivi-e2e: ${name} is a stand-in, and no step gives this call its result`)),
    });
  }
  const active = pi.getActiveTools();
  if (names.some((name) => !active.includes(name))) pi.setActiveTools([...new Set([...active, ...names])]);
}

export function giveResults(pi: ExtensionAPI, standIns: string[]): void {
  if (!kept[GIVEN]) {
    kept[GIVEN] = { results: new Map(), diverted: new Set() };
    divertTools(kept[GIVEN]);
  }
  const { results, diverted } = kept[GIVEN];
  // Should a Pi come to run its tools in another way, the call still must not run.
  pi.on("tool_call", ({ toolCallId }) => {
    const escapes = results.has(toolCallId) && !diverted.has(toolCallId);
    return escapes ? { block: true, reason: "pivi-e2e: this Pi cannot give a call a scripted result" } : undefined;
  });
  if (standIns.length > 0) pi.on("before_agent_start", () => addStandIns(pi, standIns));
}
