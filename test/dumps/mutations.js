import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { HeapDumpError, readHeap } from "heapweight/heap";
import { expect } from "vitest";
import { scaleRunCount } from "../support/scale.js";
import { isSumConsistent } from "./support.js";

const TOKENS = [
  "\xff\xff\xff\xff",
  "\x7f\xff\xff\xf0",
  "\0\0\0\0",
  "999999999999",
  "0",
  "7",
  ",",
  "]",
  '"',
  "\\",
  "-1",
];

/** Overwrites, inserts, removes or repeats some bytes. */
function createMutationArbitrary(length) {
  const noise = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 2 }),
    fc.constantFrom(...TOKENS).map((token) => Buffer.from(token, "latin1")),
  );
  const kinds = fc.constantFrom("overwrite", "overwrite", "overwrite", "insert", "remove", "copy");
  const anyOffset = fc.noBias(fc.nat(length - 1));
  return fc.tuple(kinds, anyOffset, anyOffset, noise);
}

function mutate(file, [kind, offset, other, noise]) {
  const added = kind === "remove" ? Buffer.alloc(0) : kind === "copy" ? file.subarray(other, other + 8) : noise;
  const removed = kind === "insert" ? 0 : kind === "remove" ? noise.length : added.length;
  return Buffer.concat([file.subarray(0, offset), added, file.subarray(offset + removed)]);
}

export async function getReadError(path, options) {
  const error = await readHeap(path, options).then(
    () => new Error("the file was accepted"),
    (thrown) => thrown,
  );
  if (!(error instanceof HeapDumpError)) throw error;
  expect(error.message).toMatch(new RegExp(`^\\S.* at byte ${error.offset}$`));
  return error;
}

/** A change to a size or a name leaves a valid file, so a mutation need not fail; a truncation must always be detected. */
export async function expectOnlyCleanFailures(file, scratch, { rounds, className }) {
  const mutations = fc.array(createMutationArbitrary(file.length), { minLength: 1, maxLength: 3 });
  const property = fc.property(mutations, fc.boolean(), async (changes, isWholeHeap) => {
    const mutant = changes.reduce(mutate, file);
    const path = scratch.save("mutant", mutant);
    const outcome = await readHeap(path, { className: isWholeHeap ? undefined : className }).catch((error) => error);
    if (outcome instanceof HeapDumpError) expect(outcome.offset).toBeLessThanOrEqual(mutant.length);
    else if (outcome instanceof Error) expect(outcome.stack).toMatch(/^RangeError: the dump has no instance/);
    else expect(isSumConsistent(outcome) && Number.isSafeInteger(outcome.bytes)).toBe(true);
  });
  await fc.assert(property, { seed: 7, numRuns: scaleRunCount(rounds), endOnFailure: true });

  const complete = file.at(-1) === 0x0a ? file.subarray(0, -1) : file;
  for (const encoded of [complete, gzipSync(complete, { level: 1 })]) {
    for (const length of await fc.sample(fc.noBias(fc.nat(encoded.length - 1)), {
      seed: 7,
      numRuns: scaleRunCount(Math.ceil(rounds / 6)),
    })) {
      const outcome = await readHeap(scratch.save("cut", encoded.subarray(0, length))).catch((error) => error);
      if (outcome instanceof Error) {
        expect(String(outcome)).toMatch(
          length < 64 ? /^HeapDumpError: (truncated|neither|the file is empty)/ : /^HeapDumpError: truncated/,
        );
      } else {
        expect([outcome.partial, isSumConsistent(outcome)]).toEqual([true, true]);
      }
    }
  }
}
