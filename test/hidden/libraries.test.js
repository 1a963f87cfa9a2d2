import { expect, test } from "vitest";
import { runInChild } from "../support/child.js";

const results = runInChild(async ({ estimate, measureFreedBytes, createArray, require }) => {
  process.env.NODE_ENV = "production";
  const createRows = () =>
    JSON.parse(JSON.stringify(createArray(1000, (id) => ({ id, text: `${id}`.padEnd(600), tags: [id, id] }))));
  const builders = {
    Vue: () => require("vue").reactive({ rows: createRows() }),
    MobX: () => require("mobx").observable({ rows: createRows() }),
    Immer: () => {
      const draft = require("immer").createDraft({ rows: createRows() });
      draft.rows[5].text = "changed";
      return draft;
    },
    "function closures": () =>
      createArray(
        5000,
        (id) =>
          function read() {
            return id;
          },
      ),
    URL: () => createArray(3000, (id) => new URL(`https://example.org/products/${id}?colour=green&size=${id}`)),
    Headers: () => createArray(1000, (id) => new Headers({ etag: JSON.parse(`"${id}${"e".repeat(600)}"`) })),
    Response: () => createArray(300, () => new Response(new Uint8Array(20_000), { headers: { a: "1" } })),
  };
  const results = {};
  for (const [name, build] of Object.entries(builders)) {
    build();
    results[name] = await measureFreedBytes(build, (value) => globalThis.gc() ?? estimate(value));
  }
  return results;
});

test.each(Object.keys(results))("%s is within 5% of what the engine frees", (name) => {
  const { measured, freed } = results[name];
  expect(Math.abs(measured / freed - 1), `estimated ${measured}, freed ${freed}`).toBeLessThan(0.05);
});
