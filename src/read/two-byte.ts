import { host } from "#host";
import { execRegExp } from "../host/intrinsics.js";

/** Reading a concatenated string makes the engine copy it whole, so a longer one is assumed to be one-byte. */
const MAX_READ_LENGTH: number = 2 ** 24;
const TWO_BYTE = /[\u0100-\uffff]/;
const EMPTY_PATTERN = /(?:)/;

/** Whether a string takes two bytes per character. */
export function isTwoByte(text: string): boolean {
  const isOneByte = host.isOneByteString(text);
  return isOneByte === undefined ? text.length <= MAX_READ_LENGTH && hasTwoByteCharacter(text) : !isOneByte;
}

export function hasTwoByteCharacter(text: string): boolean {
  if (text.charCodeAt(0) > 0xff) return true;
  if (!TWO_BYTE.test(text)) return false;
  clearLastMatch();
  return true;
}

/** The engine keeps the subject of the last successful match alive; this replaces it. */
export function clearLastMatch(): void {
  execRegExp(EMPTY_PATTERN, "");
}
