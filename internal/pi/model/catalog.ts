// The models that a scenario has declared, as catalog.go writes them.
import { existsSync, readFileSync } from "node:fs";

/** The default provider, and the API of every model that is not on the wire. */
export const SCRIPTED = "scripted";
/** Every provider's key, unless its extension has one. */
export const KEY = "scripted-key";

export interface Declared {
  provider: string;
  id: string;
  context?: number;
  prices?: { input: number; output: number };
}

export interface Catalog {
  models: Declared[];
  wire?: { url: string; api: string; ownProviders: boolean };
  standIns?: string[];
}

export function readCatalog(): Catalog {
  const path = `${process.env.PIVI_MODEL_SOCKET}.json`;
  if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8"));
  return { models: ["one", "two"].map((id) => ({ provider: SCRIPTED, id })) };
}

export function nameOf({ provider, id }: Declared): string {
  return provider === SCRIPTED ? id : `${provider}/${id}`;
}
