// The companion: the extension that pivi loads into each Pi that it starts.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { turnOnSearch } from "./search.ts";

export default function companion(pi: ExtensionAPI): void {
  turnOnSearch(pi);
}
