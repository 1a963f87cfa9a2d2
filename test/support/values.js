export const createArray = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index));

/** A flat, unshared string, as a socket or a driver returns. */
export const createParsedString = (text) => JSON.parse(JSON.stringify(text));

/** The same for a short string, which `JSON.parse` would share. */
export const copyString = (text) => Buffer.from(text).toString();

export const reparseJson = (value) => JSON.parse(JSON.stringify(value));

export const MB = 1_000_000;

export const createPayload = (bytes = MB) => new Uint8Array(bytes);

/** Seeded uniform numbers in [0, 1). */
export function createRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export const createOrder = (id) => ({
  id,
  customer: createParsedString(`customer number ${id}`),
  total: id + 0.25,
  items: createArray(3, (line) => ({ sku: createParsedString(`stock-unit-${id}-${line}`), count: line })),
});

/** Holds something in a private field. */
export class Box {
  #content;
  constructor(content) {
    this.#content = content;
  }
  get content() {
    return this.#content;
  }
}
