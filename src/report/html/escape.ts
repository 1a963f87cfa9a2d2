import { escapeUnprintable } from "../text/escape-unprintable.js";

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Converts untrusted text to HTML that displays it literally. */
export function renderText(untrusted: string): string {
  return escapeHtml(escapeUnprintable(untrusted));
}

/** Escapes `<`, so that no string can close the script element or open a comment in it. */
export function serializeForScript(data: unknown): string {
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}
