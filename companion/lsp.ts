import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";

export function addLanguageTools(_pi: ExtensionAPI, _bridge: Bridge): void {}
