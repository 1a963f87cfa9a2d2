import type { TerminalOptions } from "../report/text/ansi.js";

/** `FORCE_COLOR` is for CI logs, which are pipes but render colors. */
export function detectTerminal(stream: NodeJS.WriteStream): TerminalOptions {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const supportsColor = FORCE_COLOR ? !["0", "false"].includes(FORCE_COLOR) : stream.isTTY && TERM !== "dumb";
  return { color: !NO_COLOR && supportsColor, width: stream.columns || undefined };
}
