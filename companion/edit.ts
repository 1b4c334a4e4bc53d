// Pi's own edit and write tools, over the editor's buffers.
import {
  type AgentToolResult,
  createEditToolDefinition,
  createWriteToolDefinition,
  generateDiffString,
  generateUnifiedPatch,
} from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";
import { type Knowledge, type Sight, withSights } from "./knowledge.ts";
import { onLocated } from "./paths.ts";
import type { BufferText } from "./read.ts";
import { asSpelledIn } from "./spelling.ts";

/** What the editor did with a new text. */
export interface Saved {
  /** The user typed since the text was fetched, and nothing was changed. */
  stale?: true;
  withUnsaved?: true;
  /** In a review the user rejected or changed some of it. The remarks say what. */
  partial?: true;
  /** What was really changed, where a review made that differ from what was sent. */
  taken?: { before: string; after: string; summary?: string };
  /** It waited for the user. */
  reviewed?: true;
  /** The text has changed in a way that the remarks do not tell. */
  untold?: true;
  digests?: { before: string; after: string };
  /** Of the buffer after the save. */
  version?: string;
  /** For the model: what else happened to the file. */
  remarks: string[];
}

// Each try loses only to a key that was pressed within the milliseconds that it took.
const TRIES = 5;
const STALE = new Error("The user keeps typing in this file, so nothing was changed. Try again.");

/** A file's whole new text. */
export interface NewText {
  path: string;
  text: string;
  /** Of the buffer's text that it was made from. */
  version: string | undefined;
  /** The id of the tool call. */
  call: string;
}

async function review(bridge: Bridge, operation: string, args: object, signal?: AbortSignal): Promise<Saved> {
  try {
    const options = { signal, timeout: Number.POSITIVE_INFINITY };
    return { ...(await bridge.call<Saved>(operation, { ...args, noDeadline: true }, options)), reviewed: true };
  } catch (error) {
    await bridge.holdIfGone(signal);
    throw error;
  }
}

async function send(bridge: Bridge, operation: string, args: object, signal?: AbortSignal): Promise<Saved> {
  if (signal?.aborted) throw new Error("Operation aborted");
  // No signal: once this is sent, only the editor knows whether the file changed.
  const first = await bridge.call<Partial<Saved> & { needsReview?: true }>(operation, args);
  return { remarks: [], ...(first.needsReview ? await review(bridge, operation, args, signal) : first) };
}

/** Puts a text into its file's buffer and saves it. Rejects when nothing was changed, unless it was stale. */
export function applyText(bridge: Bridge, change: NewText, signal?: AbortSignal): Promise<Saved> {
  return send(bridge, "edit", change, signal);
}

/** Makes Pi's result, which is about the text that it sent, tell what became of that text. */
function asSaved<Details>(path: string, result: AgentToolResult<Details>, saved?: Saved): AgentToolResult<Details> {
  const remarks = (saved?.remarks ?? []).map((text) => ({ type: "text" as const, text }));
  let details = saved?.withUnsaved ? { ...result.details, savedWithUnsaved: true } : result.details;
  if (saved?.taken) {
    const { before, after, summary } = saved.taken;
    const patch = generateUnifiedPatch(path, before, after);
    details = { ...details, ...generateDiffString(before, after), patch, review: summary };
  }
  return { ...result, content: [...(saved?.partial ? [] : result.content), ...remarks], details };
}

/** What the model knows of a file once it has been told of this save. */
export function sightsOf(by: "edit" | "write", path: string, saved?: Saved): Sight[] {
  if (!saved?.digests || saved.untold) return [];
  const { before, after: digest } = saved.digests;
  return [by === "write" && !saved.partial ? { by, path, digest } : { by: "edit", path, digest, before }];
}

/** Pi's tools look at their signal after writing too, and would call a saved change aborted. */
function untilSaved(signal: AbortSignal | undefined, isSaved: () => boolean): AbortSignal | undefined {
  const get = (target: AbortSignal, key: string | symbol) => {
    const value = Reflect.get(target, key, target);
    return key === "aborted" ? value && !isSaved() : typeof value === "function" ? value.bind(target) : value;
  };
  return signal && new Proxy(signal, { get });
}

export function editTool(bridge: Bridge, cwd: string, knowledge: Knowledge) {
  const own = createEditToolDefinition(cwd);
  const attempt: typeof own.execute = async (id, input, signal, onUpdate, ctx) => {
    let buffer: BufferText | undefined;
    let saved: Saved | undefined;
    let sights: Sight[] = [];
    // Pi reads these only once it has the file's text.
    const edits = structuredClone(input.edits);
    const operations = onLocated(bridge, input.path, cwd, {
      access: async () => {},
      async readFile(path: string) {
        buffer = await bridge.call<BufferText>("checkout", { path }, { signal });
        for (const edit of edits) edit.oldText = asSpelledIn(buffer.text, edit.oldText);
        return Buffer.from(buffer.text);
      },
      async writeFile(path: string, text: string) {
        saved = await applyText(bridge, { path, text, version: buffer?.version, call: id }, signal);
        if (saved.stale) throw STALE;
        sights = knowledge.note(sightsOf("edit", path, saved));
      },
    });
    try {
      const unlessSaved = untilSaved(signal, () => saved !== undefined);
      const tool = createEditToolDefinition(cwd, { operations });
      const result = await tool.execute(id, { ...input, edits }, unlessSaved, onUpdate, ctx);
      return withSights(asSaved(input.path, result, saved), sights);
    } catch (error) {
      const mismatch = error instanceof Error && /^(Could not find|Found \d+ occurrences)/.test(error.message);
      if (!mismatch || !buffer?.unsaved) throw error;
      throw new Error(`${error.message}\nThe user has unsaved changes in this file. Read it again.`);
    }
  };
  const execute: typeof own.execute = async (...call) => {
    for (let tries = 1; ; tries++) {
      try {
        return await attempt(...call);
      } catch (error) {
        if (error !== STALE || tries === TRIES) throw error;
      }
    }
  };
  return { ...own, execute };
}

export function writeTool(bridge: Bridge, cwd: string, knowledge: Knowledge) {
  const own = createWriteToolDefinition(cwd);
  const execute: typeof own.execute = async (id, input, signal, onUpdate, ctx) => {
    let saved: Saved | undefined;
    let sights: Sight[] = [];
    const operations = onLocated(bridge, input.path, cwd, {
      mkdir: async () => {},
      async writeFile(path: string, text: string) {
        saved = await send(bridge, "write", { path, text, known: knowledge.of(path), call: id }, signal);
        sights = knowledge.note(sightsOf("write", path, saved));
      },
    });
    const unlessSaved = untilSaved(signal, () => saved !== undefined);
    const result = await createWriteToolDefinition(cwd, { operations }).execute(id, input, unlessSaved, onUpdate, ctx);
    return withSights(asSaved(input.path, result, saved), sights);
  };
  return { ...own, execute };
}
