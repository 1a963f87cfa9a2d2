// Errors for a path or a class that matches nothing.

import { escapeUnprintable } from "../../report/text/escape-unprintable.js";
import { createArgumentError } from "../../validation/arguments.js";
import { extendPath } from "../path.js";
import type { PathMatch } from "./match-path.js";

const MAX_SUGGESTIONS = 5;

/** The requested path or class is not in the heap. */
export class NotFoundError extends RangeError {}

export function createPathError(path: string, { matchedPrefix, nextSegments }: PathMatch): NotFoundError {
  const word = /[\w$]+/.exec(escapeUnprintable(path).slice(matchedPrefix.length))?.[0].toLowerCase() ?? "";
  const similar = nextSegments.filter((segment) => segment.toLowerCase().includes(word));
  const choices = (similar.length > 0 ? similar : nextSegments).map((segment) => extendPath(matchedPrefix, segment));
  const hint =
    choices.length > 0 ? `did you mean ${formatChoices(choices)}?` : `nothing is below ${matchedPrefix || "the root"}`;
  return new NotFoundError(`path ${path} matches no value that takes memory; ${hint}`);
}

export function formatChoices(names: readonly string[]): string {
  const shortest = names.toSorted((a, b) => a.length - b.length).slice(0, MAX_SUGGESTIONS);
  return shortest.join(" or ") + (names.length > shortest.length ? ` or ${names.length - shortest.length} more` : "");
}

export function checkPath(path: unknown): void {
  if (path !== undefined && (typeof path !== "string" || path === ""))
    throw createArgumentError("path", "a non-empty string", path);
}
