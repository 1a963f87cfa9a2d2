// Estimates the bytes that a SampleGraph represents. An object that several draws have reached represents only itself.
// One that a single draw has reached represents others too. ObjectKind estimates how many.
import { IntMap } from "../collections/int-map.js";
import { allocateScratchBuffer } from "../collections/scratch.js";
import { ObjectKind } from "./object-kind.js";
import { NodeField, type SampleGraph } from "./sample-graph.js";
import type { SizeEstimate } from "./sampled-walk.js";
import type { Stratum } from "./stratum.js";

/** In standard errors. */
const CONFIDENCE = 3;
/** The standard error of what one draw has extrapolated within itself, and the least half-width of a range. */
const [INNER_RELATIVE_ERROR, MIN_RELATIVE_ERROR] = [0.3, 0.02];
/** From this relative standard error on, a sample counts as fully skewed. */
const SKEWED_ERROR = 0.2;

/** The results for a node, at the node's own address. */
enum ResultField {
  drawCount = 0,
  weight = 1,
  pairWeight = 2,
  kind = 3,
  otherSlotCount = 4,
  /** For a root: its draw's weight, its draw's estimate, and the part of that which rests on scales. */
  drawWeight = 5,
  drawBytes = 6,
  innerBytes = 7,
}

/** The bytes outside `insideShare` are in regions that one draw alone has met, which stand for the unmet (Good, 1953). */
export function extrapolate(graph: SampleGraph): SizeEstimate & { seenBytes: number; insideShare: number } {
  const { nodes, end, strata } = graph;
  const results = new Float64Array(allocateScratchBuffer(8 * end));
  for (const stratum of strata) {
    for (const draw of stratum.draws) results[draw.root + ResultField.drawWeight] = stratum.weight;
  }
  const kinds = computeWeights(graph, results);
  const shares = kinds.map((kind) => kind.computeDistinctShare(0));
  let seenBytes = 0;
  let outsideBytes = 0;
  let bytes = 0;
  for (let node = NodeField.count; node < end; node += NodeField.count) {
    const ownBytes = nodes[node + NodeField.bytes];
    if (ownBytes === 0) continue;
    const root = nodes[node + NodeField.root] | 0;
    const weight = results[node + ResultField.weight];
    const isSingle = results[node + ResultField.drawCount] === 1;
    const estimate = ownBytes * (1 + (weight - 1) * (isSingle ? shares[results[node + ResultField.kind] | 0] : 1));
    const drawWeight = isSingle ? results[root + ResultField.drawWeight] : 1;
    seenBytes += ownBytes;
    bytes += estimate;
    if (graph.regionRoots.get(nodes[node + NodeField.region] | 0) > 0) outsideBytes += ownBytes;
    if (isSingle) results[root + ResultField.drawBytes] += estimate;
    results[root + ResultField.innerBytes] += estimate * Math.max(0, 1 - drawWeight / weight);
  }

  let low = bytes - seenBytes;
  let high = low;
  for (const [index, kind] of kinds.entries()) {
    low += kind.unseenBytes * (kind.computeDistinctShare(CONFIDENCE) - shares[index]);
    high += kind.unseenBytes * (kind.computeDistinctShare(-CONFIDENCE) - shares[index]);
  }
  const variance = strata.reduce((sum, stratum) => sum + computeVariance(stratum, results), 0);
  const error = Math.sqrt(variance) / Math.max(1, bytes - seenBytes);
  // Sizes have a long upper tail, so the range is on a logarithmic scale. A large error is itself uncertain.
  const getSpread = (skewWeight: number): number =>
    Math.exp(MIN_RELATIVE_ERROR + CONFIDENCE * error * (1 + skewWeight * Math.min(1, error / SKEWED_ERROR)));
  return {
    seenBytes,
    insideShare: 1 - outsideBytes / (seenBytes || 1),
    bytes,
    low: seenBytes + low / getSpread(0.5),
    high: seenBytes + high * getSpread(1.5) + strata.reduce((sum, stratum) => sum + stratum.missableBytes, 0),
  };
}

/** Finds each node's weight and how many draws have reached it. A node inherits both from its parent. */
function computeWeights(graph: SampleGraph, results: Float64Array): ObjectKind[] {
  const { nodes, end } = graph;
  const kinds: ObjectKind[] = [];
  const kindIndexes = new IntMap();
  for (let node = NodeField.count; node < end; node += NodeField.count) {
    const root = nodes[node + NodeField.root] | 0;
    const parent = nodes[node + NodeField.parent] | 0;
    const scale = nodes[node + NodeField.scale];
    const hitCount = nodes[node + NodeField.hitCount];
    if (scale === 0) continue;
    const drawCount = hitCount + (node === root ? 1 : results[parent + ResultField.drawCount]);
    let weight = node === root ? results[root + ResultField.drawWeight] : scale * results[parent + ResultField.weight];
    let pairWeight = scale * results[parent + ResultField.pairWeight];
    if (hitCount > 0) {
      const hitDrawWeight = results[(nodes[node + NodeField.hitRoot] | 0) + ResultField.drawWeight];
      pairWeight = Math.max(0, weight - 1) * (hitDrawWeight * nodes[node + NodeField.hitWeight] - 1);
      weight = 1;
    }
    const otherSlotCount = graph.estimateOtherSlots(node) + results[parent + ResultField.otherSlotCount];
    const key = (Math.imul(nodes[node + NodeField.field], 0x85ebca6b) + 2 * nodes[node + NodeField.type]) | 1;
    if (kindIndexes.get(key) === 0) kindIndexes.set(key, kinds.push(new ObjectKind()));
    const kindIndex = kindIndexes.get(key) - 1;
    results[node + ResultField.drawCount] = drawCount;
    results[node + ResultField.weight] = weight;
    results[node + ResultField.pairWeight] = pairWeight;
    results[node + ResultField.kind] = kindIndex;
    results[node + ResultField.otherSlotCount] = otherSlotCount;

    const bytes = nodes[node + NodeField.bytes];
    if (drawCount === 1) kinds[kindIndex].addSingle(bytes * (weight - 1), otherSlotCount, root);
    else kinds[kindIndex].addRepeated(drawCount, bytes * pairWeight, root);
  }
  return kinds;
}

/** Differences between neighbours estimate the variance of a systematic sample. */
function computeVariance(stratum: Stratum, results: Float64Array): number {
  const { weight } = stratum;
  const draws = stratum.draws.toSorted((a, b) => a.chunk - b.chunk);
  let variance = 0;
  let previousBytes = 0;
  for (let index = 0; index < draws.length; index++) {
    const { root } = draws[index];
    const chunkBytes = results[root + ResultField.drawBytes] / weight;
    if (index > 0 || draws.length === 1) variance += ((chunkBytes - previousBytes) ** 2 / 2) * weight * (weight - 1);
    variance += (INNER_RELATIVE_ERROR * results[root + ResultField.innerBytes]) ** 2;
    previousBytes = chunkBytes;
  }
  return variance;
}
