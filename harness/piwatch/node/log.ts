// The file in which each Pi writes down what must outlast it. ../log.go reads it.
import { appendFileSync } from "node:fs";

const LOG = `${process.env.PIVI_E2E_SANDBOX}/monitor.log`;

export function note(kind: string, fields: object): void {
  appendFileSync(LOG, `${JSON.stringify({ kind, pid: process.pid, at: Date.now(), ...fields })}\n`);
}

/** Notes an error that Pi only shows, or swallows, as if Pi had reported it. */
export function noteError(extension: string, event: string, error: unknown, midCall = false): void {
  const text = error instanceof Error ? error.message : String(error);
  if (error instanceof Error) note("stack", { text, stack: error.stack });
  note("error", { name: extension, event, text, midCall });
}

let spans = 0;

/** Notes the start of something, and returns what notes its end. */
export function noteSpan(kind: string, fields: object): () => void {
  const id = String(++spans);
  note(kind, { id, ...fields });
  return () => note(`${kind} over`, { id });
}

const SLOW_MS = 200;

/** Is noteSpan for what happens too often to note each time. */
export function noteIfSlow(kind: string, fields: object): () => void {
  let over = () => clearTimeout(timer);
  const timer = setTimeout(() => {
    over = noteSpan(kind, fields);
  }, SLOW_MS).unref();
  return () => over();
}

/** Notes the start and the end of work of which no record of RPC mode tells. */
export async function noteWork<Result>(name: string, run: () => Promise<Result>): Promise<Result> {
  const over = noteSpan("work", { name });
  try {
    return await run();
  } finally {
    over();
  }
}

/** Notes what goes to the console or to stderr. A terminal gets both mixed with Pi's drawing. */
export function noteOutput(): void {
  let inConsole = false;
  for (const method of ["log", "info", "debug", "warn", "error", "dir", "dirxml"] as const) {
    console[method] = new Proxy(console[method], {
      apply(print, self, values) {
        inConsole = true;
        try {
          return Reflect.apply(print, self, values);
        } finally {
          inConsole = false;
        }
      },
    });
  }
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = new Proxy(stream.write, {
      apply(write, self, chunkAndRest) {
        if (inConsole || stream === process.stderr) note("output", { text: Buffer.from(chunkAndRest[0]).toString() });
        return Reflect.apply(write, self, chunkAndRest);
      },
    });
  }
}
