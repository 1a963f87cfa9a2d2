import { openProcMem } from "../../src/heap/source/proc-mem.js";

const BLOCK_BYTES = 4096;

/** Each changes the word at `index`, which is a pair of 32-bit halves. */
export const corruptions = {
  "flipped bits": (ints, index, random) => {
    ints[index + Math.floor(2 * random())] ^= 1 << (32 * random());
  },
  "random words": (ints, index, random) => ints.set([random() * 2 ** 32, random() * 2 ** 32], index),
  "words from elsewhere in the page": (ints, index, random) => {
    const source = 2 * Math.floor((random() * ints.length) / 2);
    ints.copyWithin(index, source, source + 2);
  },
  "huge lengths": (ints, index, random) => {
    if (ints[index] === 0) ints[index + 1] = random() < 0.5 ? -1 : 2 ** (31 * random());
  },
};

/** A source whose copies of pages, but not of the root table, pass through `damage`. */
export function openDamagedSource(damage) {
  const source = openProcMem();
  return {
    ...source,
    copy(target, offset, address, length) {
      const copied = source.copy(target, offset, address, length);
      if (copied > 0 && copied % BLOCK_BYTES === 0) damage(new Int32Array(target.buffer, offset, copied / 4));
      return copied;
    },
  };
}
