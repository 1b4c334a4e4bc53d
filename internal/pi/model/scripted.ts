// Registers Pi's own faux provider as "scripted", and asks a socket for each of its replies.
// serve.go describes the exchange.
import { createHash } from "node:crypto";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import {
  type AssistantMessage,
  type AssistantMessageEvent,
  type AssistantMessageEventStream,
  createAssistantMessageEventStream,
  fauxAssistantMessage,
  fauxProvider,
  fauxText,
  fauxThinking,
  fauxToolCall,
  getCurrentSystemPrompt,
  getCurrentTools,
  type Message,
  type Provider,
  parseStreamingJson,
  type SimpleStreamOptions,
  type ToolCall,
} from "@earendil-works/pi-ai";
import { type ExtensionAPI, ModelRuntime } from "@earendil-works/pi-coding-agent";

const PROVIDER = "scripted";
const DELTA_UNITS = 12;

interface Answer {
  blocks: { kind: "thinking" | "text" | "call"; tool?: string; text: string }[];
  failure?: string;
  hold?: { block: number; units: number };
  paceMs?: number;
}

/** Where in a session a call of Pi's agent is made. A summary, or an extension's own call, has none. */
interface Place {
  session: string;
  /** The ids of the branch's entries, from its last compaction on. */
  branch: string[];
}

/** What Pi's events have said of the request that is about to be made. */
interface Upcoming {
  /** Tells the user's own newest message from notes that extensions add after it. */
  promptTime: number;
  place?: Place | undefined;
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

/** The names and values in data, one to a line, with nothing escaped. */
function plainly(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  const parts = Array.isArray(value) ? value : Object.entries(value).flat();
  return parts.map(plainly).join("\n");
}

function hasCalls({ content }: Message): boolean {
  return typeof content !== "string" && content.some((part) => part.type === "toolCall");
}

function textOf(message: Message, spell: (value: unknown) => string = JSON.stringify): string {
  if (typeof message.content === "string") return message.content;
  const parts = message.content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "thinking") return part.thinking;
    if (part.type === "toolCall") return `${part.name} ${spell(part.arguments)}`;
    return `[${part.mimeType}]`;
  });
  return parts.join("\n");
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64");
}

function describe(model: string, messages: Message[], upcoming: Upcoming, options?: SimpleStreamOptions) {
  const { promptTime } = upcoming;
  const place = upcoming.place?.session === options?.sessionId ? upcoming.place : undefined;
  if (place) upcoming.place = undefined;
  const tools = getCurrentTools(messages);
  const fromUser = messages.filter((message) => message.role === "user");
  const newest = fromUser.slice(fromUser.findIndex((message) => message.timestamp === promptTime)); // -1: the last
  return {
    pid: process.pid,
    model,
    thinking: options?.reasoning,
    system: getCurrentSystemPrompt(messages),
    tools: tools.map((tool) => tool.name),
    toolDigests: tools.map(({ name, description, parameters }) => digest([name, description, parameters])),
    ...place,
    declarations: plainly(tools.map(({ name, description, parameters }) => [name, description, parameters])),
    prompt: newest.map((message) => textOf(message)).join("\n"),
    messages: messages
      .filter((message) => message.role !== "system")
      .map((message) => ({
        role: message.role,
        text: textOf(message),
        plain: hasCalls(message) ? textOf(message, plainly) : undefined,
        digest: digest(message.content),
        ...(message.role === "toolResult" && { tool: message.toolName, isError: message.isError }),
      })),
  };
}

function compose({ blocks, failure }: Answer): AssistantMessage {
  const content = blocks.map(({ kind, tool, text }) => {
    if (kind === "call") return fauxToolCall(tool ?? "", JSON.parse(text));
    return kind === "text" ? fauxText(text) : fauxThinking(text);
  });
  if (failure) return fauxAssistantMessage(content, { stopReason: "error", errorMessage: failure });
  return fauxAssistantMessage(content, { stopReason: blocks.some(({ kind }) => kind === "call") ? "toolUse" : "stop" });
}

/** Cuts text into deltas, with one more cut at the hold. */
function* cut(text: string, holdAt: number | undefined): Generator<{ delta: string; end: number }> {
  for (let start = 0; start < text.length; ) {
    const limit = holdAt !== undefined && start < holdAt ? holdAt : text.length;
    const end = Math.min(start + DELTA_UNITS, limit);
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
  partial: AssistantMessage,
  hold: (deltas: number) => Promise<unknown>,
  signal: AbortSignal | undefined,
): Promise<AssistantMessageEvent> {
  let deltas = 0;
  const snapshot = () => ({ ...partial, content: [...partial.content] });
  for await (const event of source) {
    if (event.type === "done" || event.type === "error") return event;
    if (event.type === "start") {
      partial.usage = event.partial.usage;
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
    for (const { delta, end } of cut(text, holdAt)) {
      partial.content[contentIndex] = upTo(end);
      target.push({ type, contentIndex, delta, partial: snapshot() });
      deltas++;
      if (end === holdAt) await hold(deltas);
      if (answer.paceMs) await pause(answer.paceMs, undefined, { signal });
    }
  }
  throw new Error("The faux provider ended without a result.");
}

function scriptedProvider(upcoming: Upcoming): Provider {
  const faux = fauxProvider({
    api: PROVIDER,
    provider: PROVIDER,
    models: [
      { id: "one", reasoning: true, input: ["text", "image"] },
      { id: "two", reasoning: true, input: ["text"] },
    ],
    // One chunk a block: copy() does the cutting.
    tokenSize: { min: 2 ** 28, max: 2 ** 28 },
  });
  const stream: Provider["streamSimple"] = (model, context, options) => {
    const target = createAssistantMessageEventStream();
    const partial = { ...fauxAssistantMessage([]), api: PROVIDER, provider: PROVIDER, model: model.id };
    const line = dial(options?.signal);
    const play = async () => {
      const answer = (await line.exchange(describe(model.id, context.messages, upcoming, options))) as Answer;
      if (answer.hold?.block === -1) await line.exchange(0);
      faux.setResponses([compose(answer)]);
      partial.stopReason = "pending";
      const source = faux.provider.streamSimple(model, context, options);
      return copy(source, target, answer, partial, line.exchange, options?.signal);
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
  return { ...faux.provider, stream: stream as Provider["stream"], streamSimple: stream };
}

/**
 * Every model call, and every choice of a model, goes through Pi's ModelRuntime. Pi has no switch
 * for a single provider, so its methods are narrowed. If one is missing, Pi does not start.
 */
function shutOutOthers(provider: Provider): void {
  type Method = (this: unknown, ...args: never[]) => unknown;
  type Choice = string | { provider: string };
  const methods = ModelRuntime.prototype as unknown as Record<string | symbol, Method | undefined>;
  const narrow = <Args extends unknown[], Result>(
    name: string,
    body: (original: () => Result, ...args: Args) => Result,
  ) => {
    // A reload runs this again, and must wrap Pi's method, not the earlier wrapper.
    const kept = Symbol.for(`${PROVIDER}.${name}`);
    const original = methods[kept] ?? methods[name];
    if (!original) throw new Error(`This Pi has no ModelRuntime.${name}, so other providers cannot be shut out.`);
    methods[kept] = original;
    methods[name] = function (this: unknown, ...args: never[]) {
      return body(() => original.apply(this, args) as Result, ...(args as unknown as Args));
    };
  };
  const ours = (choice: Choice) => (typeof choice === "string" ? choice : choice.provider) === PROVIDER;
  // Pi's own answers come from a refresh that may still be running when it picks its first model.
  narrow<[], unknown>("getAvailableSnapshot", () => [...provider.getModels()]);
  narrow<[Choice], boolean>("hasConfiguredAuth", (_, choice) => ours(choice));
  narrow<[Choice?], unknown>("getAvailable", async (_, choice) =>
    ours(choice ?? PROVIDER) ? [...provider.getModels()] : [],
  );
  for (const name of ["getAuth", "checkAuth"]) {
    narrow<[Choice], Promise<unknown>>(name, async (original, choice) => (ours(choice) ? original() : undefined));
  }
  narrow<[Choice], Promise<object>>("prepareRequest", async (original, choice) => {
    if (!ours(choice)) throw new Error("Only the scripted model may answer here.");
    return { ...(await original()), provider };
  });
}

export default function (pi: ExtensionAPI): void {
  const upcoming: Upcoming = { promptTime: -1 };
  pi.on("message_end", ({ message }) => {
    if (message.role === "user") upcoming.promptTime = message.timestamp;
  });
  pi.on("context", (_, { sessionManager }) => {
    const branch = sessionManager.getBranch();
    const start = branch.findLastIndex((entry) => entry.type === "compaction");
    const ids = branch.slice(Math.max(start, 0)).map((entry) => entry.id);
    upcoming.place = { session: sessionManager.getSessionId(), branch: ids };
  });
  const provider = scriptedProvider(upcoming);
  shutOutOthers(provider);
  pi.registerProvider(provider);
}
