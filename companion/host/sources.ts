// Finds the call or message that an entry of the editor's transcript stands for. The editor's copy has lost its nulls.
import {
  type AgentSession,
  type AgentSessionEvent,
  type SessionEntry,
  sessionEntryToContextMessages,
  type ToolExecutionComponent,
} from "@earendil-works/pi-coding-agent";

type Message = AgentSession["messages"][number];
export type CustomMessage = Extract<Message, { role: "custom" }>;

/** Older calls are in the session, except for nested ones. */
const MAX_LIVE_CALLS = 500;

export interface Call {
  /** While they stream, Pi parses them anew for each reader. So they are read only to be drawn. */
  args(): unknown;
  phase: "streaming" | "complete" | "running" | "done";
  result?: Parameters<ToolExecutionComponent["updateResult"]>[0];
  /** That of its result's message, which tells it from other calls with its id. */
  timestamp?: number;
}

export class Sources {
  readonly #session: AgentSession;
  readonly #calls = new Map<string, Call>();
  readonly #messages = new Map<number, CustomMessage[]>();

  constructor(session: AgentSession) {
    this.#session = session;
  }

  #set(id: string, call: Call): void {
    this.#calls.delete(id);
    this.#calls.set(id, call);
    if (this.#calls.size > MAX_LIVE_CALLS) this.#calls.delete(this.#calls.keys().next().value ?? "");
  }

  #change(id: string, change: Partial<Call>): void {
    Object.assign(this.#calls.get(id) ?? {}, change);
  }

  hear(event: AgentSessionEvent): void {
    if (event.type === "tool_execution_start") {
      this.#set(event.toolCallId, { args: () => event.args, phase: "running" });
    } else if (event.type === "tool_execution_update") {
      this.#change(event.toolCallId, { result: { ...event.partialResult, isError: false } });
    } else if (event.type === "tool_execution_end") {
      this.#change(event.toolCallId, { phase: "done", result: { ...event.result, isError: event.isError } });
    } else if (event.type === "message_update" || event.type === "message_end") {
      this.#hearMessage(event.message, event.type === "message_end");
    }
  }

  #hearMessage(message: Message, ended: boolean): void {
    if (message.role === "assistant") {
      for (const part of message.content) {
        if (part.type === "toolCall")
          this.#set(part.id, { args: () => part.arguments, phase: ended ? "complete" : "streaming" });
      }
    } else if (message.role === "toolResult") {
      this.#change(message.toolCallId, { phase: "done", result: message, timestamp: message.timestamp });
    } else if (message.role === "custom" && message.display) {
      this.#messages.set(message.timestamp, [...(this.#messages.get(message.timestamp) ?? []), message]);
    }
  }

  call(id: string, timestamp: number | undefined): Call | undefined {
    const live = this.#calls.get(id);
    if (live && (timestamp === undefined || live.timestamp === timestamp)) return live;
    const { sessionManager } = this.#session;
    let result: Call["result"];
    for (let entry = sessionManager.getLeafEntry(); entry; entry = this.entry(entry.parentId ?? "")) {
      const message = entry.type === "message" ? entry.message : undefined;
      if (message?.role === "toolResult" && message.toolCallId === id && message.timestamp === timestamp) {
        result = message;
      } else if (message?.role === "assistant" && (result || timestamp === undefined)) {
        const call = message.content.find((part) => part.type === "toolCall" && part.id === id);
        if (call?.type === "toolCall")
          return { args: () => call.arguments, phase: result ? "done" : "complete", result };
      }
    }
  }

  entry(id: string): SessionEntry | undefined {
    return this.#session.sessionManager.getEntry(id);
  }

  /** A stored one has an id. One that came live is the `nth` of its millisecond. */
  message({
    id,
    timestamp = 0,
    nth = 1,
  }: {
    id?: string;
    timestamp?: number;
    nth?: number;
  }): CustomMessage | undefined {
    const entry = id === undefined ? undefined : this.entry(id);
    const message = entry ? sessionEntryToContextMessages(entry)[0] : this.#messages.get(timestamp)?.[nth - 1];
    return message?.role === "custom" ? message : undefined;
  }
}
