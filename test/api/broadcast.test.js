import { broadcastSize, estimate } from "heapweight";
import { jvm } from "heapweight/jvm";
import { expect, test } from "vitest";
import { runScript } from "../support/child.js";
import { createArray, createOrder, MB } from "../support/values.js";
import { cloneCases } from "./clone-cases.js";
import { cloneEdgeCases } from "./clone-edge-cases.js";

const measurements = runScript(new URL("measure-clones.js", import.meta.url));

test.each(Object.keys(cloneCases))("a worker's copy of %s is within 10%", (name) => {
  const { bytesPerCopy, freed } = measurements[name];
  expect(Math.abs(bytesPerCopy / freed - 1), `estimated ${bytesPerCopy}, freed ${freed}`).toBeLessThan(0.1);
});

test("shared memory counts once, and copied memory for each copy", () => {
  const shared = new SharedArrayBuffer(4 * MB);
  const size = broadcastSize([new Int32Array(shared), new Uint8Array(shared), new Uint8Array(MB)], { copies: 8 });
  expect(size.bytesPerCopy / MB).toBeCloseTo(1, 2);
  expect(size).toMatchObject({ copies: 8, sharedBytes: 4 * MB, totalBytes: 8 * size.bytesPerCopy + 4 * MB });
});

test("executors get the JVM's representation", () => {
  const [rows, layout] = [createArray(100, createOrder), jvm()];
  expect(broadcastSize(rows, { copies: 200, layout }).totalBytes).toBe(200 * estimate(rows, { layout }));
});

test.each([
  [{ jobs: [{ id: 1, done: () => 1 }] }, "A function cannot be cloned (at value.jobs[0].done)"],
  [new Map([["a", [Symbol()]]]), 'A symbol cannot be cloned (at value.get("a")[0])'],
  [{ "odd key": new WeakMap() }, 'A WeakMap cannot be cloned (at value["odd key"])'],
  [{ state: new Proxy({}, {}) }, "A Proxy cannot be cloned (at value.state)"],
  [{ type: class {} }, "A function cannot be cloned (at value.type)"],
  [Promise.resolve(), "A Promise cannot be cloned (at value)"],
  [() => 1, "A function cannot be cloned (at value)"],
])("the error for an uncloneable value has its path: %#", (value, message) => {
  expect(() => structuredClone(value)).toThrow();
  expect(() => broadcastSize(value)).toThrow(new TypeError(message));
});

test.each(Object.keys(cloneEdgeCases))("%s is rejected exactly if structuredClone rejects it", (name) => {
  const value = { part: cloneEdgeCases[name]() };
  const isRejectedBy = (send) => {
    try {
      send(value);
      return false;
    } catch (error) {
      if (send === broadcastSize) expect(error.message).toMatch(/cannot be cloned \(at value\.part/);
      return true;
    }
  };
  expect(isRejectedBy(broadcastSize)).toBe(isRejectedBy(structuredClone));
});

test("the cloneability check runs no getter", () => {
  let callCount = 0;
  const withGetter = (object, key) => Object.defineProperty(object, key, { get: () => callCount++, enumerable: true });
  const createTagged = () => Object.create({ [Symbol.toStringTag]: "Money" });
  const value = [
    withGetter(createTagged(), "total"),
    Object.assign(createTagged(), { inner: withGetter({}, "total") }),
  ];
  broadcastSize([value, withGetter([1], "constructor")]);
  expect(callCount).toBe(0);
});

test.each([-1, 1.5, "8", Number.NaN])("copies: %s is a TypeError", (copies) => {
  expect(() => broadcastSize(1, { copies })).toThrow(/copies must be a non-negative integer/);
});
