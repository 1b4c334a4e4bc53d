import { show } from "./player.mts";
import { ask } from "./program.ts";
import type { ReplayFrame } from "./types.ts";

export interface ReplayViewOptions {
  /** How many lines the view is scrolled up from the bottom. It stops at the top. */
  scrollOffset?: number | undefined;
}

type Scrollable = { readonly lines: readonly string[]; readonly rows: number };

function topOf(frame: Scrollable, options?: ReplayViewOptions): number {
  if (!Array.isArray(frame?.lines))
    throw new TypeError(`expected a frame, such as a result's last, not ${show(frame)}`);
  return Math.max(0, frame.lines.length - frame.rows - Math.max(0, Math.trunc(options?.scrollOffset || 0)));
}

/** The lines on screen: the frame's last `rows`, unless it is scrolled. */
export function viewFrame(frame: Scrollable, options?: ReplayViewOptions): string[] {
  const top = topOf(frame, options);
  return frame.lines.slice(top, top + frame.rows);
}

/** The lines above those on screen. */
export function scrollbackLines(frame: Scrollable, options?: ReplayViewOptions): string[] {
  return frame.lines.slice(0, topOf(frame, options));
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: styling begins with one
const STYLING = /\x1b\[[0-9;:]*m/g;

/** Text with no styling and no control but line feeds. A tab becomes spaces. */
export function stripAnsi(text: string): string {
  if (typeof text !== "string") throw new TypeError(`stripAnsi takes a string, not ${show(text)}`);
  // A frame's lines have only styling left, and a process for each of them would make a test slow.
  const plain = text.replace(STYLING, "");
  return /(?!\n)\p{Cc}/u.test(plain) || /\p{Cs}/u.test(text) ? ask("strip", { text }) : plain;
}

/** A frame of some text or lines. It fits them, unless it is given a size. */
export function createTextReplayFrame(
  text: string | readonly string[],
  options: Partial<Pick<ReplayFrame, "label" | "columns" | "rows">> = {},
): ReplayFrame {
  const whole = Array.isArray(text) ? `${text.join("\n")}\n` : text;
  if (typeof whole !== "string") throw new TypeError(`expected a string or an array of lines, not ${show(text)}`);
  const { label, columns, rows } = options;
  return ask("text", { text: whole, label, columns, rows });
}
