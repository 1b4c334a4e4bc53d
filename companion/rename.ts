// Takes the files of a rename down the edit path: all of them or none, unless the user reviews them.
import type { Bridge } from "./bridge.ts";
import { applyText, type Saved, sightsOf } from "./edit.ts";
import type { Sight } from "./knowledge.ts";

export interface RenamedFile {
  path: string;
  name: string;
  text: string;
  old: string;
  version: string;
  count: number;
  /** As many of its `count` places as there is room to list. */
  places: string[];
}

type Changed = [RenamedFile, Saved];

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Resolves with what to tell the model. */
async function takeBack(bridge: Bridge, changed: Changed[], call: string): Promise<string> {
  const left: string[] = [];
  for (const [{ path, name, old }, { version }] of changed) {
    const saved = await applyText(bridge, { path, text: old, version, call }).catch(() => undefined);
    if (!saved || saved.stale) left.push(name);
  }
  return left.length > 0
    ? `These could not be put back, and stay renamed: ${left.join(", ")}`
    : "No other file was changed.";
}

/** Once the user has accepted one file, it goes on past those that fail or are rejected, and names them. */
export async function applyRename(bridge: Bridge, files: RenamedFile[], call: string, signal: AbortSignal | undefined) {
  const changed: Changed[] = [];
  const remarks: string[] = [];
  const sights: Sight[] = [];
  for (const file of files) {
    try {
      const saved = await applyText(bridge, { path: file.path, text: file.text, version: file.version, call }, signal);
      if (saved.stale) throw new Error("The user changed it meanwhile.");
      changed.push([file, saved]);
      sights.push(...sightsOf("edit", file.path, saved));
      remarks.push(...saved.remarks.map((remark) => `In ${file.name}: ${remark}`));
    } catch (error) {
      const reason = `Not renamed in ${file.name}: ${(error as Error).message}`;
      if (!changed.some(([, saved]) => saved.reviewed))
        throw new Error(`${reason}\n${await takeBack(bridge, changed, call)}`);
      remarks.push(reason);
    }
  }
  const done = changed.filter(([, saved]) => !saved.partial).map(([file]) => file);
  const count = done.reduce((sum, file) => sum + file.count, 0);
  const places = done.flatMap((file) => file.places);
  const where =
    done.length < files.length ? `only ${done.length} of ${files.length} files` : counted(done.length, "file");
  const more = count > places.length ? [`[and ${count - places.length} more]`] : [];
  return {
    lines: [`Renamed ${counted(count, "place")} in ${where}:`, ...places, ...more, ...remarks],
    savedWithUnsaved: changed.some(([, saved]) => saved.withUnsaved) || undefined,
    sights,
  };
}
