import { once } from "node:events";
import { connect } from "node:net";

// With JOURNAL_GATE set, it tells the test there that the journal has been read, and waits to be let through.
export default async function echo() {
  if (process.env.JOURNAL_GATE) {
    await once(connect(process.env.JOURNAL_GATE).resume(), "close");
  }
  const inputs = [];
  return {
    render: (width) => [`width ${width}`, ...inputs],
    handleInput(data) {
      if (data === "boom") {
        throw new Error("it \u001b[2Jbroke");
      }
      inputs.push(`got ${data} ${JSON.stringify(data)}`);
    },
  };
}
