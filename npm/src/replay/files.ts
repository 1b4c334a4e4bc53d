import { show } from "./player.mts";
import { ask } from "./program.ts";
import type { ReplayFrame, ReplayRecording } from "./types.ts";

export interface ReplaySaveOptions {
  /** Where the `replay-NNNN` folders go: `outputs` by default. */
  rootDir?: string | undefined;
}

/** A folder that is given in place of the options would otherwise be ignored. */
function rootOf(options: ReplaySaveOptions): string | undefined {
  if (typeof options !== "object") throw new TypeError(`expected options such as { rootDir }, not ${show(options)}`);
  return options.rootDir;
}

/** Every frame under its label, as in `replay.txt` or, if styled, `replay.ans`. */
export function formatReplay(result: ReplayRecording, options: { styled?: boolean } = {}): string {
  return ask("timeline", { frames: result?.frames, styled: options.styled });
}

/** Saves a bundle as the next `replay-NNNN` folder, which appears whole or not at all, and gives its path. */
export async function writeReplayArtifacts(result: ReplayRecording, options: ReplaySaveOptions = {}): Promise<string> {
  return ask("bundle", { frames: result?.frames, model_calls: result?.modelCalls, rootDir: rootOf(options) });
}

/** Saves a frame's visible lines as the one file of the next `replay-NNNN` folder, and gives the file's path. */
export async function writeReplaySnapshot(
  frame: ReplayFrame,
  options: ReplaySaveOptions & { format?: "svg" | "ans" | "ansi" | undefined } = {},
): Promise<string> {
  return ask("snapshot", { frames: [frame], rootDir: rootOf(options), format: options.format });
}
