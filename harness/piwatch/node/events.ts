// Hears all of pi.events, which has no way to listen to every channel. Its bus is an EventEmitter of Node's.
import { EventEmitter } from "node:events";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { note } from "./log.ts";

const PROBE = "pivi-e2e:probe";

function asText(data: unknown): string {
  try {
    return JSON.stringify(data) ?? "";
  } catch {
    return String(data);
  }
}

export type Emit = (channel: string, data: unknown) => Promise<unknown>;

/** Returns a way to emit that is not noted, for the events of steps. It ends when all handlers have. */
export function noteEvents(pi: ExtensionAPI): Emit {
  const { emit } = EventEmitter.prototype;
  let bus: EventEmitter | undefined;
  EventEmitter.prototype.emit = function (this: EventEmitter) {
    bus = this;
    return false;
  };
  try {
    pi.events.emit(PROBE, undefined);
  } finally {
    EventEmitter.prototype.emit = emit;
  }
  if (!bus) throw new Error("This Pi's events have no EventEmitter, so they cannot be watched.");
  bus.emit = function (channel, ...data) {
    if (channel === PROBE) return EventEmitter.prototype.emit.call(this, channel);
    note("event", { name: String(channel), text: asText(data[0]) });
    return emit.call(this, channel, ...data);
  };
  const listeners = bus.listeners.bind(bus);
  return (channel, data) => Promise.all(listeners(channel).map((handle) => handle(data)));
}
