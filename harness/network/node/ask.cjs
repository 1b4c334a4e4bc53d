// Asks the harness whether this Node may reach an address. ../questions.go is the other side.
//
// It blocks, so that an attempt is on record even if the process ends right after it.
const { appendFileSync, constants, existsSync, readFileSync, writeFileSync } = require("node:fs");
const { threadId } = require("node:worker_threads");

/**
 * @typedef {{ kind: "tcp" | "udp" | "lookup" | "dns", host: string, port?: number, url?: string, stack?: string }} Question
 * @typedef {{ host: string, port: number, refusal?: string }} Verdict Where to go instead, or why not.
 * @typedef {(question: Question) => Verdict} Ask
 */

const PAUSE_MS = 0.5;
const MOST_PAUSES = 120_000;
const FRAMES_KEPT = 60;
// An extension may put a fake clock in its place.
const now = process.hrtime.bigint;

/** @returns {string} The caller's stack, deep enough to reach from a socket to the extension. */
exports.stack = () => {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = FRAMES_KEPT;
  const stack = String(new Error().stack);
  Error.stackTraceLimit = limit;
  return stack;
};

/** @type {(folder: string) => Ask} */
exports.askIn = (folder) => (question) => {
  const id = `${process.pid}-${threadId}-${now()}`;
  const answer = `${folder}/${id}.json`;
  const line = JSON.stringify({ ...question, stack: question.stack ?? exports.stack(), id, pid: process.pid });
  try {
    appendFileSync(`${folder}/questions.log`, `${line}\n`);
    // Without a reader, this fails at once.
    writeFileSync(`${folder}/bell`, "?", { flag: /** @type {any} */ (constants.O_WRONLY | constants.O_NONBLOCK) });
    const idle = new Int32Array(new SharedArrayBuffer(4));
    for (let pauses = 0; pauses < MOST_PAUSES && !existsSync(answer); pauses++) Atomics.wait(idle, 0, 0, PAUSE_MS);
    return JSON.parse(readFileSync(answer, "utf8"));
  } catch (error) {
    return {
      host: "",
      port: 0,
      refusal: `pivi-e2e: the network guard cannot be asked about ${question.host}: ${error}`,
    };
  }
};

/** @type {(refusal: string, code: string) => Error} An error with a code that the caller knows from a real network. */
exports.failure = (refusal, code) => Object.assign(new Error(refusal), { code });
