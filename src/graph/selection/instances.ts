import { IntList } from "../../collections/columns.js";
import type { HeapGraph } from "../heap-graph.js";
import { formatChoices, NotFoundError } from "./not-found.js";

/** Returns the instances of `className`, which may omit the package and the outer class if it is unambiguous. */
export function findInstances(graph: HeapGraph, className: string, withSubclasses: boolean): Int32Array {
  const { count, type, types } = graph;
  const names = new Set(types.filter(({ isClass }) => isClass).map(({ name }) => name));
  const classChains = withSubclasses ? collectClassChains(graph) : [];
  const expected = resolveClassName([...new Set([...names, ...classChains.flat()])], className);
  if (expected === undefined) throw createClassError(graph, [...names], className, withSubclasses);

  const isSelected = Uint8Array.from(types, ({ name, isClass }) => (isClass && name === expected ? 1 : 0));
  const derived = new Set(classChains.filter((classChain) => classChain.includes(expected)));
  const nodes = new IntList();
  for (let node = 0; node < count; node++) {
    const isDerived = withSubclasses && types[type[node]].isClass && derived.has(graph.getSuperclasses(node));
    if (isSelected[type[node]] === 1 || isDerived) nodes.push(node);
  }
  return nodes.toArray();
}

function collectClassChains(graph: HeapGraph): (readonly string[])[] {
  const classChains = new Set<readonly string[]>();
  for (let node = 0; node < graph.count; node++) classChains.add(graph.getSuperclasses(node));
  return [...classChains];
}

function resolveClassName(names: readonly string[], actual: string): string | undefined {
  if (names.includes(actual)) return actual;
  const toDottedName = (name: string): string => `.${name.replaceAll("$", ".")}`;
  const matches = names.filter((name) => toDottedName(name).endsWith(toDottedName(actual)));
  if (matches.length > 1)
    throw new RangeError(`className "${actual}" is ambiguous: it could be ${formatChoices(matches)}`);
  return matches[0];
}

function createClassError(graph: HeapGraph, names: readonly string[], actual: string, withSubclasses: boolean): Error {
  const missing = `the dump has no instance of a class "${actual}"`;
  if (!withSubclasses && resolveClassName([...new Set(collectClassChains(graph).flat())], actual) !== undefined) {
    return new NotFoundError(`${missing}, only of its subclasses; set the option subclasses`);
  }
  const similar = names.filter((name) => name.toLowerCase().includes(actual.toLowerCase()));
  return new NotFoundError(missing + (similar.length > 0 ? `; did you mean ${formatChoices(similar)}?` : ""));
}
