// Which text the model last saw in each file, so that a write removes nothing that it has not seen.
// Each result stores what it showed, and so this holds through a restart and follows the branch.
import { createHash } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import type { AgentToolResult, ExtensionAPI, SessionEntry } from "@earendil-works/pi-coding-agent";

const FORMAT = 1;

/** Lines from the first up to the second, counted from 0. */
type Span = [number, number];

export type Sight = { path: string; digest: string } & (
  | { by: "read"; span: Span; lines: number }
  | { by: "edit"; before: string }
  | { by: "write" }
);

interface Known {
  digest: string;
  whole: boolean;
  /** The parts that it has read of the newest text. */
  reading?: { digest: string; spans: Span[] };
}

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function real(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

function hardLinkOf(path: string, others: Iterable<string>): string | undefined {
  const identity = (name: string) => {
    const file = existsSync(name) ? statSync(name) : undefined;
    return file && file.nlink > 1 && `${file.dev} ${file.ino}`;
  };
  const own = identity(path);
  return own ? [...others].find((other) => identity(other) === own) : undefined;
}

function after(known: Known | undefined, sight: Sight): Known | undefined {
  const { digest } = sight;
  if (sight.by === "write") return { digest, whole: true };
  if (sight.by === "edit") return known && known.digest !== sight.before ? known : { digest, whole: !!known?.whole };
  const spans = [...(known?.reading?.digest === digest ? known.reading.spans : []), sight.span];
  const covered = spans
    .sort(([a], [b]) => a - b)
    .reduce((end, [from, to]) => (from <= end ? Math.max(end, to) : end), 0);
  if (covered >= sight.lines) return { digest, whole: true };
  // A part of a changed file may not be the part that changed.
  return { digest, whole: false, ...known, reading: { digest, spans } };
}

function storedSights(entry: SessionEntry): Sight[] {
  const isResult = entry.type === "message" && entry.message.role === "toolResult";
  const stored =
    isResult && (entry.message as { details?: { seen?: { format?: number; files?: Sight[] } } }).details?.seen;
  return (stored && stored.format === FORMAT && stored.files) || [];
}

export class Knowledge {
  readonly #files = new Map<string, Known | undefined>();
  readonly #edited = new Set<string>();
  #thisTurn: Sight[] = [];

  constructor(pi: ExtensionAPI) {
    let hasMoved = true;
    pi.on("session_tree", () => {
      hasMoved = true;
    });
    pi.on("turn_start", (_event, ctx) => {
      if (hasMoved) this.#files.clear();
      for (const sight of hasMoved ? ctx.sessionManager.getBranch().flatMap(storedSights) : this.#thisTurn) {
        this.#files.set(sight.path, after(this.#files.get(sight.path), sight));
        if (sight.by !== "read") this.#edited.add(sight.path);
      }
      hasMoved = false;
      this.#thisTurn = [];
    });
  }

  /** The model sees what a read returned only in the next turn, so a write beside that read is still blind. */
  of(path: string): Known | undefined {
    const own = real(path);
    const file = this.#files.has(own) ? own : (hardLinkOf(own, this.#files.keys()) ?? own);
    const changes = this.#thisTurn.filter((sight) => [own, file].includes(sight.path) && sight.by !== "read");
    return changes.reduce(after, this.#files.get(file));
  }

  /** The files that the model has edited or written before this turn. */
  edited(): string[] {
    return [...this.#edited];
  }

  /** Gives them back as they are to be stored. */
  note(sights: Sight[]): Sight[] {
    const files = sights.map((sight) => ({ ...sight, path: real(sight.path) }));
    this.#thisTurn.push(...files);
    return files;
  }
}

export function withSights<Details>(result: AgentToolResult<Details>, files: Sight[]): AgentToolResult<Details> {
  return files.length > 0 ? { ...result, details: { ...result.details, seen: { format: FORMAT, files } } } : result;
}
