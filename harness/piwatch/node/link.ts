// This Pi's connection to the harness, in the framing of Pi's RPC mode. ../link.go is the other end.
import { connect } from "node:net";

export interface Question {
  id?: string;
  type: string;
  [field: string]: unknown;
}

export interface Link {
  send(record: object): void;
}

/** What `answer` returns or throws is the response. The connection keeps no Pi alive. */
export function openLink(answer: (question: Question) => unknown): Link {
  const socket = connect(`${process.env.PIVI_E2E_SANDBOX}/link.sock`).unref().setEncoding("utf8");
  const send = (record: object) => void socket.write(`${JSON.stringify(record)}\n`);
  const respond = async (question: Question) => {
    const response = { type: "response", id: question.id };
    try {
      send({ ...response, success: true, data: await answer(question) });
    } catch (error) {
      send({ ...response, success: false, error: error instanceof Error ? error.message : String(error) });
    }
  };
  let unfinished = "";
  socket.on("data", (chunk: string) => {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) void respond(JSON.parse(line));
  });
  // Without the harness there is nobody to tell.
  socket.on("error", () => {});
  send({ type: "hello", pid: process.pid });
  return { send };
}
