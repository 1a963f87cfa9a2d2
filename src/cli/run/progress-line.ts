import { renderAnsi } from "../../report/text/ansi.js";
import { formatBytes, formatDuration, formatShare } from "../../report/text/format-numbers.js";
import type { CommandProgress } from "../job.js";
import { detectTerminal } from "../terminal.js";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
/** Prevents flicker for short jobs. */
const START_DELAY_MS = 300;
const ERASE_LINE = "\r\x1b[K";

/** Redraws one status line on a terminal until disposal. Writes nothing to a pipe. */
export function showProgress(stream: NodeJS.WriteStream, getProgress: () => CommandProgress): Disposable | undefined {
  if (!stream.isTTY || process.env.TERM === "dumb") return undefined;
  const startMs = performance.now();
  let frameCount = 0;
  const timer = setInterval(() => {
    const elapsedMs = performance.now() - startMs;
    if (elapsedMs < START_DELAY_MS) return;
    const { phase, done, total } = getProgress();
    const progressText = !done ? "" : total ? ` ${formatShare(done, total)}` : ` ${formatBytes(done)}`;
    const frame = FRAMES[frameCount++ % FRAMES.length];
    const line = [[frame, "cyan"], [` ${phase}${progressText}`], [` · ${formatDuration(elapsedMs)}`, "dim"]] as const;
    stream.write(ERASE_LINE + renderAnsi([line], detectTerminal(stream)));
  }, FRAME_MS);
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      if (frameCount > 0) stream.write(ERASE_LINE);
    },
  };
}
