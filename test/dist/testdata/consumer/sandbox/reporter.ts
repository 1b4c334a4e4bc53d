import type { TestEvent } from "node:test/reporters";

/** Gives node:test's verdicts in the shape of vitest's JSON. */
export default async function* reporter(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const assertionResults: { title: string; status: string; failureMessages: string[] }[] = [];
  for await (const { type, data } of events) {
    if (type === "test:fail") {
      const { error } = data.details;
      assertionResults.push({
        title: data.name,
        status: "failed",
        failureMessages: [Object(error.cause).stack ?? error.message],
      });
    } else if (type === "test:diagnostic") assertionResults.at(-1)?.failureMessages.push(data.message);
  }
  yield JSON.stringify({ testResults: [{ assertionResults }] });
}
