// The companion: the extension that pivi loads into each Pi that it starts.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { askBeforeRunning } from "./approval.ts";
import { openBridge } from "./bridge.ts";
import { captureChanges } from "./capture.ts";
import { addEditorTools } from "./editor_tools.ts";
import { addExportCommand } from "./export.ts";
import { confineToHelp } from "./help.ts";
import { hostExtensions } from "./host/index.ts";
import { warnOfBlockedImages } from "./images.ts";
import { Knowledge } from "./knowledge.ts";
import { addLanguageTools } from "./lsp.ts";
import { addEditorNote } from "./note.ts";
import { recordPlaces } from "./paths.ts";
import { turnOnSearch } from "./search.ts";
import { takeOverFileTools } from "./takeover.ts";
import { keepTypedTemplates } from "./typed.ts";
import { leaveCommandsUnattended } from "./unattended.ts";

export default function companion(pi: ExtensionAPI): void {
  const bridge = openBridge();
  if (!bridge) return;
  addEditorTools(pi, bridge);
  recordPlaces(pi, bridge);
  warnOfBlockedImages(pi);
  keepTypedTemplates(pi);
  if (bridge.role === "help") {
    confineToHelp(pi, bridge);
    return;
  }
  leaveCommandsUnattended();
  turnOnSearch(pi, bridge);
  const knowledge = new Knowledge(pi);
  const taken = takeOverFileTools(pi, bridge, knowledge);
  addLanguageTools(pi, bridge, knowledge);
  askBeforeRunning(pi, bridge);
  // After the question, since what changes while that waits is not the call's doing.
  captureChanges(pi, bridge, knowledge, (tool) => taken.has(tool) || tool === "nvim_rename");
  addEditorNote(pi, bridge);
  addExportCommand(pi);
  hostExtensions(pi, bridge);
}
