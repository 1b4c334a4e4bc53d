// Plays replies through Pi's own faux provider, and asks a socket for each. serve.go describes the exchange.
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import {
  type Api,
  type AssistantMessage,
  type AssistantMessageEvent,
  type AssistantMessageEventStream,
  calculateCost,
  createAssistantMessageEventStream,
  fauxAssistantMessage,
  fauxProvider,
  fauxText,
  fauxThinking,
  fauxToolCall,
  type Model,
  type Provider,
  parseStreamingJson,
  type ToolCall,
  type Usage,
} from "@earendil-works/pi-ai";
import { nameOf, SCRIPTED } from "./catalog.ts";
import { describe, type Upcoming } from "./request.ts";
import { type Result, withResult } from "./results.ts";

interface Answer {
  blocks: { kind: "thinking" | "text" | "call"; tool?: string; text: string; result?: Result }[];
  failure?: string;
  hold?: { block: number; units: number };
  usage?: Pick<Usage, "input" | "output" | "cacheRead" | "cacheWrite">;
  paceMs?: number;
  deltaSize: number;
}

type Part = AssistantMessage["content"][number];

/** One request's connection. An abort ends it, and with it any wait for a line. */
function dial(signal: AbortSignal | undefined) {
  const socket = connect(process.env.PIVI_MODEL_SOCKET ?? "");
  const reader = createInterface({ input: socket });
  const lines = reader[Symbol.asyncIterator]();
  const closed = new Promise((resolve) => socket.once("close", resolve));
  const end = () => void socket.end();
  socket.on("error", () => reader.close());
  reader.on("error", () => {});
  signal?.addEventListener("abort", end);
  return {
    async exchange(message: unknown): Promise<unknown> {
      signal?.throwIfAborted();
      socket.write(`${JSON.stringify(message)}\n`);
      const line = await lines.next();
      signal?.throwIfAborted();
      if (line.done) throw new Error("The scripted model has gone away.");
      return JSON.parse(line.value);
    },
    async close(): Promise<void> {
      signal?.removeEventListener("abort", end);
      end();
      await closed;
    },
  };
}

function compose({ blocks, failure }: Answer): AssistantMessage {
  const content = blocks.map(({ kind, tool, text, result }) => {
    if (kind === "call") return withResult(fauxToolCall(tool ?? "", JSON.parse(text)), result);
    return kind === "text" ? fauxText(text) : fauxThinking(text);
  });
  if (failure) return fauxAssistantMessage(content, { stopReason: "error", errorMessage: failure });
  return fauxAssistantMessage(content, { stopReason: blocks.some(({ kind }) => kind === "call") ? "toolUse" : "stop" });
}

function usageOf({ usage }: Answer, estimate: Usage, model: Model<Api>): Usage {
  const { input, output, cacheRead, cacheWrite } = usage ?? estimate;
  const totalTokens = input + output + cacheRead + cacheWrite;
  const counted = { input, output, cacheRead, cacheWrite, totalTokens, cost: { ...estimate.cost } };
  if (model.cost.input || model.cost.output) calculateCost(model, counted);
  return counted;
}

/** Cuts text into deltas, with one more cut at the hold. */
function* cut(text: string, size: number, holdAt: number | undefined): Generator<{ delta: string; end: number }> {
  for (let start = 0; start < text.length; ) {
    const limit = holdAt !== undefined && start < holdAt ? holdAt : text.length;
    const end = Math.min(start + size, limit);
    yield { delta: text.slice(start, end), end };
    start = end;
  }
}

/** The arguments are parsed only when asked for. To do it at each delta would take quadratic time. */
function callSoFar(call: ToolCall, streamed: string): ToolCall {
  return {
    ...call,
    get arguments() {
      return parseStreamingJson<ToolCall["arguments"]>(streamed);
    },
  };
}

/**
 * Copies the faux's events. The faux runs ahead and changes its partial message as it goes, so
 * the deltas and the partial are made here, from what has really been let through.
 */
async function copy(
  source: AssistantMessageEventStream,
  target: AssistantMessageEventStream,
  answer: Answer,
  model: Model<Api>,
  partial: AssistantMessage,
  hold: (deltas: number) => Promise<unknown>,
  signal: AbortSignal | undefined,
): Promise<AssistantMessageEvent> {
  let deltas = 0;
  const snapshot = () => ({ ...partial, content: [...partial.content] });
  for await (const event of source) {
    const own = { provider: model.provider, usage: partial.usage };
    if (event.type === "done") return { ...event, message: { ...event.message, ...own } };
    if (event.type === "error") return { ...event, error: { ...event.error, ...own } };
    if (event.type === "start") {
      partial.usage = usageOf(answer, event.partial.usage, model);
      target.push({ ...event, partial: snapshot() });
      continue;
    }
    if ("delta" in event) continue;
    const { contentIndex } = event;
    const whole = event.partial.content[contentIndex] as Part;
    if (event.type.endsWith("_end")) {
      partial.content[contentIndex] = whole;
      target.push({ ...event, partial: snapshot() });
      continue;
    }
    const text = answer.blocks[contentIndex]?.text ?? "";
    const upTo = (end: number): Part => {
      if (whole.type === "toolCall") return callSoFar(whole, text.slice(0, end));
      return whole.type === "text" ? fauxText(text.slice(0, end)) : fauxThinking(text.slice(0, end));
    };
    partial.content[contentIndex] = upTo(0);
    target.push({ ...event, partial: snapshot() });
    const type = whole.type === "toolCall" ? "toolcall_delta" : (`${whole.type}_delta` as const);
    const holdAt = answer.hold?.block === contentIndex ? answer.hold.units : undefined;
    for (const { delta, end } of cut(text, answer.deltaSize, holdAt)) {
      partial.content[contentIndex] = upTo(end);
      target.push({ type, contentIndex, delta, partial: snapshot() });
      deltas++;
      if (end === holdAt) await hold(deltas);
      if (answer.paceMs) await pause(answer.paceMs, undefined, { signal });
    }
  }
  throw new Error("The faux provider ended without a result.");
}

export function fauxStream(upcoming: Upcoming): Provider["streamSimple"] {
  // One chunk a block: copy() does the cutting.
  const faux = fauxProvider({ api: SCRIPTED, provider: SCRIPTED, tokenSize: { min: 2 ** 28, max: 2 ** 28 } });
  return (model, context, options) => {
    const target = createAssistantMessageEventStream();
    const partial = { ...fauxAssistantMessage([]), api: SCRIPTED, provider: model.provider, model: model.id };
    const line = dial(options?.signal);
    const play = async () => {
      const answer = (await line.exchange(describe(nameOf(model), context.messages, upcoming, options))) as Answer;
      if (answer.hold?.block === -1) await line.exchange(0);
      faux.setResponses([compose(answer)]);
      partial.stopReason = "pending";
      const source = faux.provider.streamSimple(model, context, options);
      return copy(source, target, answer, model, partial, line.exchange, options?.signal);
    };
    const failed = (cause: unknown): AssistantMessageEvent => {
      const reason = options?.signal?.aborted ? "aborted" : "error";
      const errorMessage = reason === "aborted" ? "Request was aborted" : String(cause);
      return { type: "error", reason, error: { ...partial, stopReason: reason, errorMessage } };
    };
    void play()
      .catch(failed)
      .then(async (last) => {
        await line.close();
        target.push(last);
        target.end();
      });
    return target;
  };
}
