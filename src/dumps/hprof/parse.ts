// The first pass over a dump, which reads its records into columns.
import { EdgeStrength } from "../../graph/heap-graph.js";
import { INNER, Labels } from "../../graph/labels.js";
import type { Checkpoint } from "../../graph/task.js";
import { HeapDumpError, TruncationError } from "../input/dump-error.js";
import { withFile } from "../input/file.js";
import type { StreamWindow } from "../input/stream-window.js";
import { ARRAY_LABELS } from "./collections.js";
import { InstanceDataCache } from "./contents/instance-data-cache.js";
import { CLASS, CLASS_LOADER, ClassTable, ROOT_LAYOUT, SOFT_REFERENCE } from "./records/classes.js";
import { HprofObjectTable } from "./records/objects.js";
import { readHeader, readRecords } from "./records/records.js";
import { HprofRootTable } from "./records/roots.js";
import { type HprofTables, SegmentReader } from "./records/segments.js";
import { CLASS_RETAINED_TYPES } from "./root-list.js";
import { findPartialCopy, listSegmentFiles } from "./segment-files.js";

const TRACKED_CLASSES = new Set([
  CLASS,
  CLASS_LOADER,
  SOFT_REFERENCE,
  ...CLASS_RETAINED_TYPES.keys(),
  ...ARRAY_LABELS.keys(),
]);

export class HprofParser implements HprofTables {
  readonly labels: Labels = new Labels();
  readonly classes: ClassTable = new ClassTable(this.labels, TRACKED_CLASSES);
  readonly roots: HprofRootTable = new HprofRootTable();
  readonly instanceDataCache: InstanceDataCache = new InstanceDataCache();
  readonly objects: HprofObjectTable;
  /** The first premature end of a file. */
  truncation: TruncationError | undefined;
  private readonly segments: SegmentReader;

  constructor(input: StreamWindow) {
    this.objects = new HprofObjectTable(input);
    this.objects.addUnaddressed(ROOT_LAYOUT, 0);
    this.objects.references.addAddress(0, INNER, EdgeStrength.strong);
    this.segments = new SegmentReader(input, this);
  }

  /** The class records precede the objects, so a dump that ends among them has nothing to report. */
  get hasObjects(): boolean {
    const ROOT_NODES = 2;
    return this.objects.count > ROOT_NODES + this.classes.byId.size;
  }

  onWindow(input: StreamWindow): void {
    if (!input.canSeek) this.instanceDataCache.addWindow(input, this.objects, this.classes);
  }

  async parseFile(file: string | URL, input: StreamWindow, hasHeader: boolean): Promise<void> {
    this.segments.openFile(file, input);
    try {
      if (hasHeader) await readHeader(input);
      await readRecords(input, this, this.segments);
    } catch (error) {
      if (!(error instanceof TruncationError)) throw error;
      this.truncation ??= error;
      this.classes.mayLackNames = true;
    }
  }
}

/** Parses `input`, which reads `file`. If that is unfinished, the segment files beside it are parsed too. */
export async function parseHprof(
  file: string | URL,
  input: StreamWindow,
  checkpoint: Checkpoint,
): Promise<HprofParser> {
  let parser = new HprofParser(input);
  await parser.parseFile(file, input, true);
  const segmentFiles = parser.truncation ? await listSegmentFiles(file) : [];
  const endOffset = segmentFiles.length > 0 ? await findPartialCopy(file, segmentFiles[0]) : undefined;
  if (endOffset !== undefined) {
    parser = new HprofParser(input);
    await withFile(file, (prefix) => parser.parseFile(file, prefix, true), { checkpoint, endOffset });
  }
  for (const segmentFile of segmentFiles) {
    await withFile(segmentFile, (segment) => parser.parseFile(segmentFile, segment, false), { checkpoint }).catch(
      (error) => {
        if (error instanceof HeapDumpError) error.message = `${segmentFile}: ${error.message}`;
        throw error;
      },
    );
    if (!parser.hasObjects) break;
  }
  if (parser.truncation && !parser.hasObjects) throw parser.truncation;
  return parser;
}
