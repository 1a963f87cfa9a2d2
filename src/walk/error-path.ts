import { isLayoutError } from "../layouts/layout-error.js";
import { getSlotsPerMember, hasMembers, MemberCursor } from "../read/members.js";
import { ObjectReader } from "../read/object-reader.js";
import { formatFieldSegment, formatMemberSegment } from "../read/path-segments.js";
import { isObject, SlotList } from "../read/slots.js";

const MAX_PRINTED_SEGMENTS = 40;

/** The parts of an error about a value that has no representation in a layout. */
export interface UnsupportedValue {
  readonly reason: string;
  readonly segments: readonly string[];
}

/** The key under which such an error carries its parts. It is not enumerable, so the error prints like any other. */
const UNSUPPORTED_VALUE: unique symbol = Symbol("unsupportedValue");

export function createErrorWithPath(value: UnsupportedValue): TypeError {
  const { reason, segments } = value;
  const half = MAX_PRINTED_SEGMENTS / 2;
  const isLong = segments.length > MAX_PRINTED_SEGMENTS;
  const printed = isLong ? [...segments.slice(0, half), "…", ...segments.slice(-half)] : segments;
  return Object.defineProperty(new TypeError(`${reason} (at value${printed.join("")})`), UNSUPPORTED_VALUE, { value });
}

export function getUnsupportedValue(error: unknown): UnsupportedValue | undefined {
  return Object(error)[UNSUPPORTED_VALUE];
}

/**
 * A walk keeps no paths, so after a layout's error this searches `root` for `parent`. Other errors are returned as they are.
 * @param formatSegment The path segment from `parent` to one of the slots that the sizer was given.
 */
export function addErrorPath(
  error: unknown,
  root: unknown,
  parent: object | undefined,
  formatSegment: (slot: number) => string,
): unknown {
  if (!isLayoutError(error)) return error;
  const lastSegment = error.slot === undefined ? [] : [formatSegment(error.slot)];
  const segments = [...(parent ? findPath(root as object, parent) : []), ...lastSegment];
  return createErrorWithPath({ reason: error.message, segments });
}

function findPath(root: object, target: object): string[] {
  const reader = new ObjectReader(root, { isCopy: true, ignoresKnownSize: true });
  const { descriptor, fields } = reader;
  const members = new SlotList();
  const edges = new Map<unknown, [parent: object, formatSegment: () => string] | undefined>([[root, undefined]]);
  for (const object of edges.keys() as Iterable<object>) {
    if (edges.has(target)) break;
    if (reader.read(object) !== "read") continue;
    const addEdge = (value: unknown, formatSegment: () => string): unknown =>
      isObject(value) && !edges.has(value) && edges.set(value, [object, formatSegment]);
    for (const [slot, key] of fields.keys.slice(0, fields.count).entries())
      addEdge(fields.values[slot], () => formatFieldSegment(key));
    if (!hasMembers(descriptor)) continue;
    new MemberCursor(descriptor).read(members, descriptor.length);
    const [{ kind }, width] = [descriptor, getSlotsPerMember(descriptor)];
    for (let slot = 0; slot < members.count; slot++) {
      const key = members.values[slot - 1];
      addEdge(members.values[slot], () => formatMemberSegment(kind, Math.floor(slot / width), slot % width === 1, key));
    }
  }
  const segments: string[] = [];
  for (let edge = edges.get(target); edge; edge = edges.get(edge[0])) segments.push(edge[1]());
  return segments.reverse();
}
