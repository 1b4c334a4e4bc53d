// Describes a call of the model, as request.go reads it.
import { createHash } from "node:crypto";
import { getCurrentSystemPrompt, getCurrentTools, type Message, type SimpleStreamOptions } from "@earendil-works/pi-ai";

/** Where in a session a call of Pi's agent is made. A summary, or an extension's own call, has none. */
interface Place {
  session: string;
  /** The ids of the branch's entries, from its last compaction on. */
  branch: string[];
}

/** What Pi's events have said of the request that is about to be made. */
export interface Upcoming {
  /** Tells the user's own newest message from notes that extensions add after it. */
  promptTime: number;
  place?: Place | undefined;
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

const isUsers = (message: Message) => message.role === "user";

/** What no payload tells of a request. `promptAt` counts the user's messages, and is -1 for the last. */
export function originOf(messages: Message[], upcoming: Upcoming, options?: SimpleStreamOptions) {
  const place = upcoming.place?.session === options?.sessionId ? upcoming.place : undefined;
  if (place) upcoming.place = undefined;
  const promptAt = messages.filter(isUsers).findIndex((message) => message.timestamp === upcoming.promptTime);
  return { thinking: options?.reasoning, promptAt, ...place };
}

export function describe(model: string, messages: Message[], upcoming: Upcoming, options?: SimpleStreamOptions) {
  const origin = originOf(messages, upcoming, options);
  const tools = getCurrentTools(messages);
  const newest = messages.filter(isUsers).slice(origin.promptAt);
  return {
    ...origin,
    pid: process.pid,
    model,
    system: getCurrentSystemPrompt(messages),
    tools: tools.map((tool) => tool.name),
    toolDigests: tools.map(({ name, description, parameters }) => digest([name, description, parameters])),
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
