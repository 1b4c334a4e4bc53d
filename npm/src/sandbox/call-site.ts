import { dirname, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** A step that failed, a guard that did not hold, or a sandbox that could not start. */
export class SandboxError extends Error {
  override name = "SandboxError";
}

interface Frame {
  text: string;
  file: string;
  line: number;
}

const library = dirname(fileURLToPath(import.meta.url)) + sep;
const place = /^\s+at (?:async )?(?:.*? \()??(file:\/\/.*|\/.*):(\d+):\d+\)?$/;

/** The frames of the author's own files, innermost first. */
function ownFrames(stack: string): Frame[] {
  return stack.split("\n").flatMap((text) => {
    const [, where, line] = place.exec(text) ?? [];
    const file = where?.startsWith("file:") ? fileURLToPath(where) : where;
    if (!file || file.startsWith(library) || file.includes(`${sep}node_modules${sep}`)) return [];
    return [{ text, file, line: Number(line) }];
  });
}

/** Where a test made a call, kept for an error that comes later. */
export class CallSite {
  readonly #frames: Frame[];

  constructor(stack = CallSite.#here()) {
    this.#frames = ownFrames(stack);
  }

  static #here(): string {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 50;
    const { stack = "" } = new Error();
    Error.stackTraceLimit = limit;
    return stack;
  }

  /** That of the test itself, if the call went through a helper. */
  get outermostFile(): string | undefined {
    return this.#frames.at(-1)?.file;
  }

  lineIn(file: string): number | undefined {
    return this.#frames.find((frame) => frame.file === file)?.line;
  }

  error(message: string): SandboxError {
    const error = new SandboxError(message);
    error.stack = [`${error.name}: ${message}`, ...this.#frames.map((frame) => frame.text)].join("\n");
    return error;
  }
}
