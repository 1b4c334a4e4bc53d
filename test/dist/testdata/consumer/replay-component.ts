import { SelectList } from "@earendil-works/pi-tui";
import type { ReplayComponent, ReplayHost } from "pivi-e2e";

const bold = (text: string) => `\x1b[1m${text}\x1b[22m`;
const theme = { selectedPrefix: bold, selectedText: bold, description: bold, scrollInfo: bold, noMatch: bold };

/** One of Pi's lists, under lines that need cleaning and clipping, over a log of its input. */
export default function (host: ReplayHost): ReplayComponent {
  const fruit = ["Apple", "柿 Persimmon"].map((label) => ({ value: label, label }));
  const list = new SelectList(fruit, 5, theme);
  const log: string[] = [];
  host.requestRender();
  return {
    render: (width) => [
      "\x1b[31mleft open\tand wider than <the> terminal & all",
      "\x1b]8;;https://example.com\x07link\x1b]8;;\x07 \x1b_pi:c\x07\x1b[2J\ud800",
      ...list.render(width),
      `${width}x${host.terminal.rows}`,
      ...log,
    ],
    async handleInput(data) {
      list.handleInput(data);
      await null;
      log.push(`\x1b[38;2;1;2;3m${JSON.stringify(data)} ${data}`);
      if (data !== "later") return;
      setTimeout(() => {
        log.push("the timer fired");
        host.requestRender();
      }, 1);
    },
  };
}
