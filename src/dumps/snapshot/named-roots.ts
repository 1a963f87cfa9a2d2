import { createLabelInterner, type NamedRoot } from "../../graph/heap-graph.js";
import { INNER, type Labels } from "../../graph/labels.js";
import { type FunctionTable, findScripts } from "./functions.js";
import { findNamedRealms } from "./realms.js";
import { NONE, type Snapshot } from "./snapshot.js";
import { CELL, findNodesByRole, type NodeRole, type NodeTypes } from "./types.js";

/** Node's default file name for a `vm` script. */
const ANONYMOUS_SCRIPT = "evalmachine.<anonymous>";

interface RootSearch {
  readonly snapshot: Snapshot;
  readonly nodeTypes: NodeTypes;
  readonly functions: FunctionTable;
  readonly labels: Labels;
  /** The label of each edge. */
  readonly label: Int32Array;
}

/** A scope or cell that stores top-level variables of `file`. */
interface FileVariables {
  readonly node: number;
  readonly file: string;
}

/** Returns the global objects, and the top-level variables of each module and script under its file name. */
export function findNamedRoots(search: RootSearch): NamedRoot[] {
  const { snapshot, nodeTypes, labels } = search;
  const { type, types } = nodeTypes;
  const getLabel = createLabelInterner(labels);
  const realms = findNamedRealms(snapshot, findNodesByRole(nodeTypes, "nativeContext"));
  const globals = realms.flatMap(({ context, global, name }): NamedRoot[] => {
    // The names of globals come from code, so they are never aggregated like dictionary keys.
    type[global] = types.push({ ...types[type[global]], hasFixedFields: true }) - 1;
    return [
      { node: global, label: getLabel(name) },
      { node: context, label: getLabel("(realm)"), parentRoot: global },
    ];
  });

  // A script that runs in several `vm` contexts is listed under the retainer of each context.
  const isInNamedRealm = ({ node }: FileVariables): boolean =>
    realms.some(({ context }) => context === snapshot.findChild(node, "previous"));
  const groupByFile = (all: FileVariables[]): FileVariables[][] => [...Map.groupBy(all, ({ file }) => file).values()];
  const scopes = groupByFile(findTopLevelScopes(search)).flatMap((group) =>
    group.length === 1 && group[0].file !== ANONYMOUS_SCRIPT ? group : group.filter(isInNamedRealm),
  );
  // The earlier root wins a tie between shortest paths, so the program's files precede Node's.
  const getSortKey = ({ file }: FileVariables): string => `${Number(file.startsWith("node:"))}${file}`;
  const files = groupByFile([...scopes, ...findExportedVariables(search)])
    .sort(([a], [b]) => (getSortKey(a) < getSortKey(b) ? -1 : 1))
    .flatMap(([first, ...others]): NamedRoot[] => [
      { node: first.node, label: getLabel(first.file) },
      ...others.map(({ node }) => ({ node, label: INNER, parentRoot: first.node })),
    ]);
  return [...globals, ...files];
}

/** A module's scope differs from that of an outermost function only in having one instance. */
function findTopLevelScopes({ snapshot, nodeTypes, functions }: RootSearch): FileVariables[] {
  const { type, types } = nodeTypes;
  const hasRole = (node: number, role: NodeRole): boolean => node !== NONE && types[type[node]].role === role;
  const files = new Map<number, string>();
  const visited = new Set<number>();
  functions.context.forEach((context, index) => {
    for (let scope = context; !visited.has(scope);) {
      visited.add(scope);
      const outer = snapshot.findChild(scope, "previous");
      if (hasRole(outer, "context")) scope = outer;
      else files.set(scope, functions.getFileName(functions.script[index]));
    }
  });
  const outermost = findNodesByRole(nodeTypes, "context").filter((scope) =>
    hasRole(snapshot.findChild(scope, "previous"), "nativeContext"),
  );
  return [...Map.groupBy(outermost, (scope) => snapshot.findChild(scope, "scope_info")).values()].flatMap(
    ([node, ...others]) => {
      const file = others.length === 0 && files.get(node);
      return file ? { node, file } : [];
    },
  );
}

/** An exported variable is stored in a cell that follows its name in a module's table. Labels each cell's edge. */
function findExportedVariables({ snapshot, nodeTypes, functions, labels, label }: RootSearch): FileVariables[] {
  const variables: FileVariables[] = [];
  for (const module of findNodesByRole(nodeTypes, "module")) {
    const children = [...snapshot.getChildren(module)];
    // A module's body is a generator. A synthetic module has none.
    const body = children.map((child) => snapshot.findChild(child, "function")).find((node) => node !== NONE);
    const file = functions.getFileName(findScripts(snapshot, Int32Array.of(body ?? NONE))[0]);
    for (const table of file ? children.filter((child) => snapshot.getKind(child) === "array") : []) {
      for (const edge of [...snapshot.iterateEdges(table)].slice(1)) {
        const [name, cell] = snapshot.edges.target.subarray(edge - 1, edge + 1);
        if (snapshot.getKind(name) !== "string" || nodeTypes.types[nodeTypes.type[cell]].name !== CELL) continue;
        if (snapshot.getSlot(edge) !== snapshot.getSlot(edge - 1) + 1) continue;
        const value = snapshot.findEdge(cell, "value");
        // A re-exported variable is listed under the first module that has it.
        if (value === NONE || label[value] !== INNER) continue;
        label[value] = labels.internField(snapshot.getName(name));
        variables.push({ node: cell, file });
      }
    }
  }
  return variables;
}
