// Sorts the objects that an unfinished traversal has reached into lists of similar ones, for the sampler.
import { IntList } from "../../collections/columns.js";
import { createItemList, type SampledCollection } from "../../sampling/sampled-walk.js";
import { Type, V8 } from "../constants/index.js";
import { getArrayFormula } from "../decoding/bodies.js";
import { getInstanceType } from "../decoding/maps.js";
import type { Ref } from "../memory/page-table.js";
import type { Traversal } from "../traversal/traversal.js";

/** A cost is in grouped objects. Copying a block counts as this many. */
const COST_PER_COPIED_BLOCK = 10;
const MIN_LONG_LENGTH = 64;
const [VISITED_PER_GROUP, MAX_ROUNDS, MAX_ENTERED_RANGES] = [16, 10, 16];

/**
 * A few arrays among many of their elements hold most of the bytes, so the objects are grouped by kind as far as `maxCost`
 * allows. The others are grouped by page, because a page with few pending objects tends to have larger ones. The first
 * objects of each group are visited, and so on for some rounds. That finds the few objects which all others share.
 */
export function groupPendingObjects(traversal: Traversal, maxCost: number): SampledCollection[] {
  const { heap, marker } = traversal;
  const collections: SampledCollection[] = [];
  const densePages: number[] = [];
  let endCost = maxCost + COST_PER_COPIED_BLOCK * heap.copyCost;
  const getRemainingCost = (): number => endCost - COST_PER_COPIED_BLOCK * heap.copyCost;
  markFirstMembers(traversal);
  for (let round = 1; marker.hasPendingObjects(); round++) {
    const pages = marker.takePendingPages().map((page) => ({ page, count: marker.marks.countPending(page) }));
    const groups = new Map<number, IntList>();
    for (const { page, count } of pages.sort((a, b) => a.count - b.count)) {
      if (count >= getRemainingCost()) {
        densePages.push(page);
        continue;
      }
      const objects = marker.takePendingObjects(page);
      for (let index = 0; index < objects.length; index++)
        groups.getOrInsertComputed(getGroupKey(traversal, objects[index]), createList).push(objects[index]);
      endCost -= count;
    }
    if (round === 1) endCost += maxCost / 2;
    for (const [key, { items, length }] of groups) {
      const visitedCount = round < MAX_ROUNDS && getRemainingCost() > 0 ? Math.min(length, VISITED_PER_GROUP) : 0;
      traversal.visitAll(items.subarray(0, visitedCount), maxCost);
      collections.push(createItemList(length - visitedCount, () => items.subarray(visitedCount), key < 0));
    }
  }
  const isolated = createList();
  for (const page of densePages) {
    marker.marks.takeIsolated(page, isolated);
    collections.push(createItemList(marker.marks.countPending(page), () => marker.takePendingObjects(page)));
  }
  return [...collections, createItemList(isolated.length, () => isolated.items, true)];
}

function createList(): IntList {
  return new IntList(16);
}

/** Makes some members of the first postponed collections pending. It skips what may be the buckets of a hash table. */
function markFirstMembers({ heap, marker, postponedRanges }: Traversal): void {
  for (let index = 0; index < Math.min(postponedRanges.length, 3 * MAX_ENTERED_RANGES); index += 3) {
    const [store, firstWord, endWord] = postponedRanges.items.subarray(index);
    for (let offset = 0; offset < VISITED_PER_GROUP; offset++) {
      const slot = heap.advance(store, firstWord + Math.floor((endWord - firstWord) / 5) + offset);
      marker.markSlot(heap.locate(slot), slot);
    }
  }
}

/** Its map, negated if the object is long. */
function getGroupKey({ heap, decoder }: Traversal, object: Ref): number {
  const map = heap.getMap(object);
  const type = getInstanceType(decoder.maps.getInfo(map));
  const lengthMask = getArrayFormula(decoder.types.bodies[type], type)?.lengthMask ?? 0;
  const length =
    type === Type.JS_ARRAY
      ? heap.readSmi(object, V8.JSArray.length)
      : heap.readSmi(object, V8.FixedArray.length) & lengthMask;
  return length < MIN_LONG_LENGTH ? map : -map;
}
