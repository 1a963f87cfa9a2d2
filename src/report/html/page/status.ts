import { escapeUnprintable } from "../../text/escape-unprintable.js";
import { createElement, getElement } from "./dom.js";

/** Shows a message, which fades out. */
export function showStatus(message: string): void {
  getElement("status").replaceChildren(createElement("p", "", message));
}

/** Copies `path` in its escaped form, which `--path` accepts. */
export async function copyPath(path: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(escapeUnprintable(path));
    showStatus(`Copied ${path}`);
  } catch {
    showStatus("The browser does not let this page copy. Select the path instead.");
  }
}
