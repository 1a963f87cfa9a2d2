import { addSyntheticLabel, createLabelInterner, EdgeStrength, GC_ROOT } from "../../graph/heap-graph.js";
import { ELEMENT, INNER, type Labels, TABLE_VALUE } from "../../graph/labels.js";
import { labelTable, pairEphemerons } from "./collections.js";
import { NONE, type Snapshot } from "./snapshot.js";
import { EdgeKind } from "./tables.js";
import {
  ACCESSOR_PAIR,
  findNodesByRole,
  findNodesByType,
  type NodeTypes,
  PROMISE_REACTION,
  PROPERTY_CELL,
  type V8Type,
} from "./types.js";

export interface ClassifiedEdges {
  readonly label: Int32Array;
  readonly edgeStrength: Uint8Array;
  readonly ephemeronPartners: Map<number, number>;
}

/** Node registers all native objects in these only to close them at exit. Those that it retains are roots. */
const NATIVE_REGISTRIES = ["Node / CleanupQueue", "Node / BaseObjectList"];

/** The node categories that edge classification distinguishes: most roles, and three types. */
enum NodeCategory {
  other = 0,
  object = 1,
  function = 2,
  context = 3,
  shape = 4,
  code = 5,
  root = 6,
  reaction = 7,
  propertyCell = 8,
  accessors = 9,
}

const CATEGORY_COUNT = 10;

const CATEGORIES_BY_NAME: ReadonlyMap<string, number> = new Map([
  [PROMISE_REACTION, NodeCategory.reaction],
  [PROPERTY_CELL, NodeCategory.propertyCell],
  [ACCESSOR_PAIR, NodeCategory.accessors],
]);

/** The columns that each phase of the classification reads and writes. */
interface EdgeClassification extends Omit<ClassifiedEdges, "ephemeronPartners"> {
  readonly type: Int32Array;
  /** The `NodeCategory` of each type. */
  readonly categories: Uint8Array;
}

/** Assigns a label and a strength to each edge. */
export function classifyEdges(snapshot: Snapshot, nodeTypes: NodeTypes, labels: Labels): ClassifiedEdges {
  const { type, types } = nodeTypes;
  const { firstEdge } = snapshot.nodes;
  const { kind, target } = snapshot.edges;
  const label = new Int32Array(snapshot.header.edges.count);
  const edgeStrength = new Uint8Array(label.length);
  const classification = { label, edgeStrength, type, categories: Uint8Array.from(types, getCategory) };
  classifyFields(snapshot, classification, labels);
  classifyStores(snapshot, classification);

  const getLabel = createLabelInterner(labels);
  const getListLabel = (name: string): number =>
    name === "(GC roots)" ? INNER : getLabel(name.startsWith("(") ? name : `(${name})`);
  // Stacks and handles reference many objects that the program also retains, whose other paths are more useful.
  for (const node of [GC_ROOT, ...findNodesByRole(nodeTypes, "root")]) {
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      edgeStrength[edge] = kind[edge] >= EdgeKind.weak ? EdgeStrength.weak : EdgeStrength.local;
      const isList = types[type[target[edge]]].role === "root";
      label[edge] = isList ? getListLabel(snapshot.getName(target[edge])) : TABLE_VALUE;
    }
  }
  for (const node of findNodesByType(nodeTypes, isRegistry)) {
    label.fill(INNER, firstEdge[node], firstEdge[node + 1]);
    edgeStrength.fill(EdgeStrength.weak, firstEdge[node], firstEdge[node + 1]);
  }
  return { label, edgeStrength, ephemeronPartners: pairEphemerons(snapshot, classification, labels) };
}

function isRegistry({ name, role }: V8Type): boolean {
  return role === "native" && NATIVE_REGISTRIES.includes(name);
}

function getCategory({ name, role }: V8Type): number {
  if (role === "nativeContext") return NodeCategory.code;
  return CATEGORIES_BY_NAME.get(name) ?? NodeCategory[role as keyof typeof NodeCategory] ?? NodeCategory.other;
}

function getInnerStrength(owner: NodeCategory, target: NodeCategory): EdgeStrength {
  if (target === NodeCategory.code) return EdgeStrength.program;
  if (target === NodeCategory.shape) return EdgeStrength.shape;
  // The objects that a hidden class references are its prototype and its constructor.
  if (owner === NodeCategory.shape)
    return target === NodeCategory.object || target === NodeCategory.function
      ? EdgeStrength.program
      : EdgeStrength.shape;
  return owner === NodeCategory.propertyCell ? EdgeStrength.secondary : EdgeStrength.strong;
}

/** Its loop uses only integers, because its JIT compilation dominates the time for a small snapshot. */
function classifyFields(snapshot: Snapshot, classification: EdgeClassification, labels: Labels): void {
  const { label, edgeStrength, type, categories } = classification;
  const { count, nodes, edges, edgeNames } = snapshot;
  const { firstEdge } = nodes;
  const { kind, name, target } = edges;
  const fieldLabels = edgeNames.mapFields((text) => labels.internField(toPropertyKey(text)));
  const lastName = fieldLabels.length - 1;
  const prototypeLabel = labels.internField("__proto__");
  // These two are indexed by the pair of the source's and the target's category.
  const innerLabels = new Int32Array(CATEGORY_COUNT * CATEGORY_COUNT).fill(INNER);
  innerLabels[CATEGORY_COUNT * NodeCategory.function + NodeCategory.context] = labels.internField("(closure)");
  innerLabels[CATEGORY_COUNT * NodeCategory.reaction + NodeCategory.function] = addSyntheticLabel(labels, "(handler)");
  const innerStrengths = innerLabels.map((_, pair) =>
    getInnerStrength(Math.floor(pair / CATEGORY_COUNT), pair % CATEGORY_COUNT),
  );
  for (let node = 0; node < count; node++) {
    const owner = CATEGORY_COUNT * categories[type[node]];
    let prototypeEdge = NONE;
    for (let edge = firstEdge[node], end = firstEdge[node + 1]; edge < end; edge++) {
      const edgeKind = kind[edge];
      let edgeLabel = INNER;
      let strength = EdgeStrength.strong;
      if (edgeKind === EdgeKind.property || edgeKind === EdgeKind.context) {
        edgeLabel = fieldLabels[Math.min(name[edge], lastName)];
        if (edgeLabel === prototypeLabel && edgeKind === EdgeKind.property) {
          strength = EdgeStrength.program;
          // V8 writes the prototype last, so an earlier edge of this name is an own property, and keeps the name.
          if (prototypeEdge !== NONE) {
            edgeStrength[prototypeEdge] = EdgeStrength.strong;
            edgeLabel = INNER;
          }
          prototypeEdge = edge;
        }
      } else if (edgeKind === EdgeKind.element) {
        edgeLabel = ELEMENT;
      } else if (edgeKind >= EdgeKind.weak) {
        strength = EdgeStrength.weak;
      } else {
        const pair = owner + categories[type[target[edge]]];
        edgeLabel = innerLabels[pair];
        strength = innerStrengths[pair];
      }
      label[edge] = edgeLabel;
      if (strength !== EdgeStrength.strong) edgeStrength[edge] = strength;
    }
  }
}

/**
 * Both an object and its backing store have an edge to each value, which would look like sharing, so the store's edge
 * becomes secondary. Also labels the tables of Maps and Sets.
 */
function classifyStores(snapshot: Snapshot, { label, edgeStrength, type, categories }: EdgeClassification): void {
  const { count, nodes, edges, edgeNames } = snapshot;
  const { firstEdge } = nodes;
  const { kind, name, target } = edges;
  const { nameIds } = edgeNames;
  const elements = edgeNames.getNameId("elements");
  const properties = edgeNames.getNameId("properties");
  const table = edgeNames.getNameId("table");
  /** For each node, the last object that referenced it directly, or -1 for a store that is already classified. */
  const lastReferrer = new Int32Array(count);
  for (let node = 0; node < count; node++) {
    if (categories[type[node]] !== NodeCategory.object && categories[type[node]] !== NodeCategory.function) continue;
    const first = firstEdge[node];
    const end = firstEdge[node + 1];
    let isRecorded = false;
    for (let edge = first; edge < end; edge++) {
      if (label[edge] !== INNER || edgeStrength[edge] !== EdgeStrength.strong) continue;
      const store = target[edge];
      const nameId = kind[edge] === EdgeKind.internal ? nameIds[name[edge]] : 0;
      const duplicatesEdges =
        nameId === elements || nameId === properties || categories[type[store]] === NodeCategory.accessors;
      // A literal's elements may be shared by many arrays.
      if ((!duplicatesEdges && nameId !== table) || lastReferrer[store] === -1) continue;
      for (let own = first; !isRecorded && own < end; own++) if (label[own] !== INNER) lastReferrer[target[own]] = node;
      isRecorded = true;
      lastReferrer[store] = -1;
      if (nameId === table) labelTable(snapshot, store, label);
      for (let inner = firstEdge[store]; duplicatesEdges && inner < firstEdge[store + 1]; inner++) {
        if (lastReferrer[target[inner]] === node && edgeStrength[inner] === EdgeStrength.strong)
          edgeStrength[inner] = EdgeStrength.secondary;
      }
    }
  }
}

/** Converts a symbol's name, so that its path segment is the same as for a live value. */
function toPropertyKey(name: string): PropertyKey {
  const description = name[0] === "<" ? /^<symbol ?(.*)>$/s.exec(name)?.[1] : undefined;
  return description === undefined ? name : Symbol(description);
}
