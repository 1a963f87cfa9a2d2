import { escapeUnprintable } from "./escape-unprintable.js";

const SGR_CODES = { plain: 0, bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type TextStyle = keyof typeof SGR_CODES;
export type StyledSpan = readonly [text: string, style?: TextStyle];
export type StyledLine = readonly StyledSpan[];

export interface TerminalOptions {
  /** Whether to use ANSI colours. Default: false. */
  readonly color?: boolean;
  /** The column at which rows are truncated. Default: no limit. */
  readonly width?: number;
}

/** The only function that converts lines to terminal text, so that every span is escaped. */
export function renderAnsi(lines: readonly StyledLine[], { color = false, width = Infinity }: TerminalOptions): string {
  const renderLine = (line: StyledLine): string => {
    let remainingWidth = width;
    let output = "";
    for (const [text, style = "plain"] of line) {
      const characters = [...escapeUnprintable(text)];
      if (characters.length > remainingWidth) characters.splice(Math.max(remainingWidth - 1, 0), Infinity, "…");
      const visible = characters.join("");
      output += color && style !== "plain" && text ? `\x1b[${SGR_CODES[style]}m${visible}\x1b[0m` : visible;
      remainingWidth -= characters.length;
      if (remainingWidth <= 0) break;
    }
    return output;
  };
  return lines.map(renderLine).join("\n");
}
