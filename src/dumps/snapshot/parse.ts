import { TruncationError } from "../input/dump-error.js";
import type { StreamWindow } from "../input/stream-window.js";
import { parseHeader, type SnapshotHeader } from "./header.js";
import { createUnexpectedByteError, expectCharacter, readSmallValue, skipSpace, skipValue } from "./json.js";
import { Snapshot } from "./snapshot.js";
import { SnapshotStrings } from "./strings.js";
import { type EdgeTable, type NodeTable, readEdges, readLocations, readNodes } from "./tables.js";

const TOP_LEVEL_CONTEXT = "between the sections";

interface Sections {
  header?: SnapshotHeader;
  nodes?: NodeTable;
  edges?: EdgeTable;
  positions?: Int32Array;
  strings?: SnapshotStrings;
}

/** Streams a `.heapsnapshot` into columns, and checks that every index in them is in range. */
export async function parseSnapshot(input: StreamWindow): Promise<Snapshot> {
  const sections: Sections = {};
  let isPartial = false;
  try {
    await readSections(input, sections);
  } catch (error) {
    // The strings come last. A snapshot without any has no names to report.
    isPartial = error instanceof TruncationError && Boolean(sections.strings?.count);
    if (!isPartial) throw error;
  }
  const { header, nodes, edges, positions, strings } = sections;
  if (!header || !nodes || !edges || !strings) {
    throw input.createError(`corrupt: the snapshot ends with no ${!nodes ? "nodes" : !edges ? "edges" : "strings"}`);
  }
  const maxNameIndex = Math.max(nodes.maxNameIndex, edges.maxNameIndex);
  if (maxNameIndex >= strings.count && !isPartial) {
    throw input.createError(`corrupt: string ${maxNameIndex} is used, but the table ends after ${strings.count}`);
  }
  return new Snapshot(header, nodes, edges, strings, positions, isPartial);
}

async function readSections(input: StreamWindow, sections: Sections): Promise<void> {
  await expectCharacter(input, "{", TOP_LEVEL_CONTEXT);
  do {
    const key = await readSmallValue(input, TOP_LEVEL_CONTEXT);
    await expectCharacter(input, ":", TOP_LEVEL_CONTEXT);
    const { offset } = input;
    const { header, nodes } = sections;
    if (header === undefined) sections.header = parseHeader(await readSmallValue(input, "in the header"), offset);
    else if (key === "nodes") sections.nodes = await readNodes(input, header);
    else if (key === "edges") sections.edges = await readEdges(input, header);
    else if (key === "locations" && nodes && header.locationFields.length > 0)
      sections.positions = await readLocations(input, header);
    else if (key === "strings") {
      sections.strings = new SnapshotStrings();
      await sections.strings.read(input);
    } else await skipValue(input, "in the allocation traces");
  } while ((await expectCharacter(input, ",}", TOP_LEVEL_CONTEXT)) === ",");
  if (await skipSpace(input)) throw createUnexpectedByteError(input, input.position, "after the snapshot");
}
