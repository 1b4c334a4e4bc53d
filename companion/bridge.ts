// The connection to the editor. docs/dev/plugin.md describes what goes over it.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { endCommandsWithPi, endWithEditor } from "./lifetime.ts";

/** What the editor hands a child in PIVI_BRIDGE. */
interface Grant {
  socket: string;
  token: string;
  role: "work" | "help";
  timeout: number;
  askBefore: string[];
  editor: number;
}

interface Reply {
  id: number;
  /** The editor has begun a change, and its answer will follow, however late. */
  begun?: true;
  result?: unknown;
  error?: string;
}

/** What the editor asks of the companion. */
interface Request {
  request: number;
  name: string;
  args: never;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** Milliseconds; `Infinity` for a call that waits for the user. */
  timeout?: number;
}

const GONE = "The editor is gone, so nothing was done.";
const CUT_OFF = "The editor ended during this call, so it may or may not have been carried out.";
// The editor starts nothing after the deadline. This leaves time for the reply to what it started just before.
const REPLY_MARGIN_MS = 250;

export class Bridge {
  readonly role: Grant["role"];
  /** The tools that need the user's consent, as the editor last said. */
  askBefore: string[];
  readonly #timeout: number;
  readonly #socket: Socket;
  readonly #waiting = new Map<number, (reply: Omit<Reply, "id">) => void>();
  #unfinished: string[] = [];
  #calls = 0;
  #onRequest: (request: Request) => void = ({ request }) => this.#send({ answer: request });

  constructor(grant: Grant) {
    this.role = grant.role;
    this.askBefore = grant.askBefore;
    this.#timeout = grant.timeout;
    this.#socket = connect(grant.socket).setEncoding("utf8");
    this.#socket.on("data", (chunk: string) => this.#receive(chunk));
    this.#socket.on("error", () => {});
    this.#socket.on("close", () => {
      for (const settle of this.#waiting.values()) settle({ error: GONE });
    });
    this.#send({ token: grant.token });
    endWithEditor(grant.editor, this.#socket, grant.socket);
  }

  get closed(): boolean {
    return this.#socket.destroyed;
  }

  /** Whether all that was sent has left this process, so that it may block. */
  get flushed(): boolean {
    return !this.closed && !this.#socket.connecting && this.#socket.writableLength === 0;
  }

  onClose(listener: () => void): void {
    this.#socket.once("close", listener);
  }

  /** Answers the editor's requests. What `beforeAnswer` sends reaches the editor ahead of each answer. */
  serve(handlers: Record<string, (args: never) => unknown>, beforeAnswer: () => void): void {
    this.#onRequest = async ({ request, name, args }) => {
      try {
        const result = await handlers[name]?.(args);
        // What the request has set off at once belongs to it.
        await nextTurn();
        beforeAnswer();
        this.#send({ answer: request, result });
      } catch (error) {
        this.#send({ answer: request, error: String(error) });
      }
    };
  }

  /** An editor that has closed the bridge is about to end this Pi. A result now would start one more model call. */
  async holdIfGone(signal: AbortSignal | undefined): Promise<void> {
    if (this.closed && signal && !signal.aborted) await once(signal, "abort");
  }

  #send(message: object): void {
    this.#socket.write(`${JSON.stringify(message)}\n`);
  }

  #receive(chunk: string): void {
    const lines = chunk.split("\n");
    const rest = lines.pop() ?? "";
    for (const end of lines) {
      const message = JSON.parse(this.#unfinished.join("") + end) as Reply | Request;
      this.#unfinished = [];
      if ("request" in message) this.#onRequest(message);
      else this.#waiting.get(message.id)?.(message);
    }
    this.#unfinished.push(rest);
  }

  /** Runs an operation in the editor. A refusal, the deadline and an abort all reject with a message for the model. */
  call<Result>(
    operation: string,
    args: object,
    { signal, timeout = this.#timeout }: CallOptions = {},
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw new Error("Operation aborted");
      if (this.closed) throw new Error(GONE);
      const id = ++this.#calls;
      let hasBegun = false;
      const settle = ({ begun, result, error }: Omit<Reply, "id">) => {
        clearTimeout(timer);
        hasBegun ||= begun === true && limited;
        if (begun) return;
        this.#waiting.delete(id);
        signal?.removeEventListener("abort", abort);
        if (error === undefined) resolve(result as Result);
        else reject(new Error(error === GONE && hasBegun ? CUT_OFF : error));
      };
      const giveUp = (error: string) => {
        this.#send({ cancel: id });
        settle({ error });
      };
      const abort = () => giveUp("Operation aborted");
      const late = `The editor did not answer within ${timeout / 1000} s. It may be waiting for the user. Nothing was done.`;
      const limited = Number.isFinite(timeout);
      const timer = limited ? setTimeout(giveUp, timeout + REPLY_MARGIN_MS, late) : undefined;
      signal?.addEventListener("abort", abort);
      this.#waiting.set(id, settle);
      this.#send({ id, operation, args, deadline: limited ? Date.now() + timeout : undefined });
    });
  }
}

// Pi loads an extension anew for each session, but a token opens one connection.
const shared = globalThis as { [key: symbol]: Bridge | undefined };
const KEY = Symbol.for("pivi.bridge");

/** The child's one connection, or nothing when pivi did not start this Pi. */
export function openBridge(): Bridge | undefined {
  const grant = process.env.PIVI_BRIDGE;
  if (grant) {
    // What Pi's tools start must not inherit it.
    delete process.env.PIVI_BRIDGE;
    shared[KEY] = new Bridge(JSON.parse(grant) as Grant);
    endCommandsWithPi();
  }
  return shared[KEY];
}
