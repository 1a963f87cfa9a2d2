import type { StyledLine } from "../../report/text/ansi.js";
import { formatBar } from "../../report/text/columns.js";
import { formatBytes, formatCount, formatShare } from "../../report/text/format-numbers.js";
import type { CommandResult } from "../job.js";
import type { Source } from "../source.js";
import { formatFitLines } from "./fit-text.js";
import { formatJoinLines, getTableNotes } from "./table-text.js";

/** The lines that the terminal shows beside the Report. */
export function formatDataLines(result: CommandResult): StyledLine[] {
  const copies = describeCopies(result);
  const notes = [...getTableNotes(result), ...describeDetail(result)].map((note): StyledLine => [[note]]);
  return [
    ...notes,
    ...formatJoinLines(result),
    ...formatComparisonLines(result),
    ...formatFitLines(result),
    ...(copies ? [[[copies, "bold"]] as const] : []),
  ];
}

/** The notes that the page shows beside the Report. */
export function getPageNotes(source: Source, result: CommandResult): string[] {
  const others = listRepresentations(result)
    .filter(({ bytes }) => bytes !== result.report.bytes)
    .map(({ name, bytes }) => `${formatBytes(bytes)} as ${name}`);
  return [
    describeInput(source, result),
    result.layout,
    ...others,
    ...describeDetail(result),
    describeCopies(result),
  ].flatMap((note) => note || []);
}

export function describeInput({ diskBytes }: Source, { format, textBytes }: CommandResult): string {
  if (format === "module") return "";
  const onDisk = diskBytes !== undefined && `${formatBytes(diskBytes)} on disk`;
  const asText = textBytes !== undefined && textBytes !== diskBytes && `${formatBytes(textBytes)} as text`;
  return [onDisk, asText].filter(Boolean).join(", ");
}

function describeDetail({ report: { detailShare } }: CommandResult): string[] {
  if (detailShare === undefined) return [];
  return [`The total counts every record; its breakdown is scaled up from ${formatShare(detailShare, 1)} of them`];
}

function describeCopies({ broadcast, report }: CommandResult): string {
  if (!broadcast) return "";
  const { copies, bytesPerCopy, sharedBytes, totalBytes } = broadcast;
  const shared = sharedBytes > 0 ? ` + ${formatBytes(sharedBytes)} shared` : "";
  const form = bytesPerCopy === report.bytes ? "" : " as structured clones";
  const perCopy = `${formatBytes(bytesPerCopy)}${form}`;
  return `${formatBytes(totalBytes)} for all copies: ${formatCount(copies)} × ${perCopy}${shared}`;
}

const LANGUAGES = { java: "Java", scala: "Scala" };

interface Representation {
  readonly name: string;
  readonly bytes: number;
  readonly note?: string;
}

/** The representations of the records, starting with maps. */
function listRepresentations({ records, table, report }: CommandResult): Representation[] {
  const asMapsBytes = records?.asMapsBytes ?? table?.asMapsBytes;
  const asClassBytes = table?.asClassBytes ?? report.bytes;
  if (asMapsBytes === undefined || !Number.isFinite(asMapsBytes + asClassBytes)) return [];
  const asClass = records
    ? { name: records.className, note: `with ${LANGUAGES[records.language]}'s types` }
    : { name: "a case class", note: "with Scala's types" };
  const asRows = table?.asRowsBytes === undefined ? [] : [{ name: "Spark's binary rows", bytes: table.asRowsBytes }];
  return [{ name: "maps", bytes: asMapsBytes }, { ...asClass, bytes: asClassBytes }, ...asRows];
}

function formatComparisonLines(result: CommandResult): StyledLine[] {
  const representations = listRepresentations(result);
  const largest = Math.max(...representations.map(({ bytes }) => bytes));
  return representations.map(({ name, bytes, note }, index) => [
    [`${formatBytes(bytes).padStart(8)}  `],
    [formatBar(bytes, largest), "cyan"],
    [`  as ${name}`],
    [index === 0 ? "" : `: ${formatRatio(bytes, representations[0].bytes, index === 1 && !result.table)}`, "bold"],
    [note ? ` (${note})` : "", "dim"],
  ]);
}

function formatRatio(bytes: number, asMapsBytes: number, mayHaveNoRecord: boolean): string {
  if (bytes === asMapsBytes) return mayHaveNoRecord ? "the same (does any record fit the class?)" : "the same";
  const ratio = Math.max(bytes, asMapsBytes) / Math.min(bytes, asMapsBytes);
  return `${ratio.toFixed(1)}× ${bytes < asMapsBytes ? "smaller" : "larger"}`;
}
