// Tells the model what is new in the editor, so that each request still begins with the whole of the one before.
// A note is stored as a custom entry, which Pi neither shows nor sends, and is put back at its place in every request.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";
import { fetchLateErrors, type Offered } from "./late_errors.ts";

const ENTRY = "pivi-note";
const FORMAT = 1;
// An editor that is busy should not hold up the model for long.
const PATIENCE_MS = 2000;

/** What the editor says of itself. A note has only the parts that have changed. */
interface Facts {
  /** The current file's name, which `place` tells with the cursor. */
  file?: string;
  place?: string;
  unsaved?: string;
  takenBack?: string;
}

type Report = Facts & { late?: Offered[] };

const BUSY: Report = { file: "", place: "The editor is busy; its state is unknown." };

interface Note {
  facts: Facts;
  text: string;
  /** It follows a tool's result that no request has had without it. */
  inResult: boolean;
}

function wording({ place, unsaved, takenBack }: Facts, errors?: string): string {
  const opening = "News from the user's Neovim (automatic, not the user's words; holds until a later note):";
  return ["<editor>", opening, place, unsaved, takenBack, errors, "</editor>"].filter(Boolean).join("\n");
}

function storedNote(entry: SessionEntry): Omit<Note, "inResult"> | undefined {
  if (entry.type !== "custom" || entry.customType !== ENTRY) return undefined;
  const data = entry.data as { format?: unknown; facts?: Facts; text?: unknown } | null | undefined;
  return data?.format === FORMAT && typeof data.text === "string"
    ? { facts: data.facts ?? {}, text: data.text }
    : undefined;
}

/** Pi hands each handler copies, which other extensions may have changed, so a message is known by its time. */
function messageNamer(): (message: AgentMessage) => string {
  const counts = new Map<string, number>();
  return (message) => {
    const name = `${message.role} ${message.timestamp} ${message.role === "toolResult" ? message.toolCallId : ""}`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return `${name} ${count}`;
  };
}

/** The notes that no compaction has taken, by the message that they follow, and where the next one would go. */
function readNotes(ctx: ExtensionContext) {
  const notes = new Map<string, Note[]>();
  const nameOf = messageNamer();
  let last = "";
  let inResult = false;
  for (const { sourceEntry, messages } of ctx.sessionManager.buildSessionProjection().entries) {
    const note = storedNote(sourceEntry);
    if (note) notes.set(last, [...(notes.get(last) ?? []), { ...note, inResult }]);
    // An answer that Pi leaves out for a retry has no messages here, but shows that a request was made.
    if (note || (sourceEntry.type === "message" && sourceEntry.message.role === "assistant")) inResult = false;
    for (const message of messages.filter(({ role }) => role !== "system")) {
      last = nameOf(message);
      inResult = message.role === "toolResult";
    }
  }
  return { notes, last, inResult };
}

/**
 * During a run a note joins the tool's result. As a message of its own it would begin a new turn of the user's,
 * for which some providers charge, and others drop the model's thinking.
 */
function withNotes(message: AgentMessage, notes: Note[]): AgentMessage[] {
  const result = [message];
  for (const { text, inResult } of notes) {
    if (inResult && message.role === "toolResult") {
      result[0] = { ...message, content: [...message.content, { type: "text", text }] };
    } else {
      result.push({ role: "custom", customType: ENTRY, content: text, display: false, timestamp: message.timestamp });
    }
  }
  return result;
}

/** The cursor says what a message of the user's is about. Its moves during a run would only cost. */
function newsIn(now: Facts, told: Note[], midRun: boolean): Facts {
  const known: Facts = Object.assign({}, ...told.map((note) => note.facts));
  const { unsaved, takenBack, ...whereabouts } = now;
  const moved = midRun ? now.file !== known.file : now.place !== known.place;
  return {
    ...(moved && whereabouts),
    ...(unsaved !== undefined && unsaved !== known.unsaved && { unsaved }),
    ...(takenBack !== undefined && takenBack !== known.takenBack && { takenBack }),
  };
}

export function addEditorNote(pi: ExtensionAPI, bridge: Bridge): void {
  // Of a `context` handler's changed list, Pi would move each later change of the prompt or the tools to the front.
  pi.on("context_with_system", async ({ messages }, ctx) => {
    const options = { signal: ctx.signal, timeout: PATIENCE_MS };
    const { late, ...now } = await bridge.call<Report>("note", {}, options).catch(() => BUSY);
    const errors = late && (await fetchLateErrors(bridge, ctx, late, ENTRY));
    const { notes, last, inResult } = readNotes(ctx);
    const names = messages.map(messageNamer());
    const told = names.flatMap((name) => notes.get(name) ?? []);
    const facts = newsIn(now, told, inResult);
    if ((errors || Object.keys(facts).length > 0) && !ctx.signal?.aborted) {
      const text = wording(facts, errors?.text);
      pi.appendEntry(ENTRY, { format: FORMAT, facts, text, errors });
      // Another extension may have taken the newest message out.
      const anchor = names.includes(last) ? last : (names.at(-1) ?? "");
      notes.set(anchor, [...(notes.get(anchor) ?? []), { facts, text, inResult }]);
    }
    return { messages: messages.flatMap((message, at) => withNotes(message, notes.get(names[at] ?? "") ?? [])) };
  });
}
