import type { BroadcastSize } from "../index.js";
import type { Language } from "../layouts/jvm/type-resolver.js";
import type { Report } from "../report/report.js";
import type { TableSize } from "../tables/table.js";
import type { CommandOptions } from "./options.js";
import type { Format, Source } from "./source.js";

export interface Job {
  /** States of one program or data set, oldest first. The result describes the last. */
  readonly sources: readonly Source[];
  readonly options: CommandOptions;
}

export interface CommandProgress {
  readonly phase: string;
  readonly done?: number;
  readonly total?: number;
}

export type OnProgress = (progress: CommandProgress) => void;

export interface CommandResult {
  readonly report: Report;
  readonly format: Format;
  /** The heap that the sizes are for. A dump has its own. */
  readonly layout?: string;
  readonly textBytes?: number;
  /** With `--classes`: the class of the records, and their size without it. */
  readonly records?: { readonly className: string; readonly language: Language; readonly asMapsBytes: number };
  /** On V8 it has only the rows and the columns. */
  readonly table?: Pick<TableSize, "rows" | "columns"> & Partial<Omit<TableSize, "report">>;
  /** On how the file was read. */
  readonly notes?: readonly string[];
  readonly broadcast?: BroadcastSize;
}
